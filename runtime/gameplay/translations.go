package gameplay

import (
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A client that runs no Lua has no sheets, so it asks the server for the words of its player's language.

var (
	askForTranslationsRPC = schema.RPC{
		Name: "ServerAskForTranslations", Kind: schema.ServerRPC,
		Params: []*schema.Type{{Kind: schema.KindString, MaxLength: translation.MaxPreference}},
	}
	translationsRPC = schema.RPC{
		Name: "ClientTranslations", Kind: schema.ClientRPC, Params: []*schema.Type{{Kind: schema.KindString, MaxLength: 16 << 20}},
	}
)

// translationsInterval is the seconds between two looks at whether a client needs them anew. However often it
// asks, it gets no more answers than that.
const translationsInterval = 0.5

// translationRequest is what a client has asked for, and what it was last sent.
type translationRequest struct {
	preference, sentPreference string
	sentVersion                int
}

func (pc *PlayerController) askForTranslations(args []any) (any, error) {
	preference := engine.ValueOf(args[0]).Text()
	if pc.translations != nil {
		pc.translations.preference = preference
		return nil, nil
	}
	pc.translations = &translationRequest{preference: preference, sentVersion: -1}
	pc.sendTranslations()
	pc.Every(translationsInterval, engine.Notify((*PlayerController).sendTranslations))
	return nil, nil
}

func (pc *PlayerController) sendTranslations() {
	catalog, request := pc.Engine().Translations(), pc.translations
	if request.sentVersion != catalog.Version() || request.sentPreference != request.preference {
		request.sentVersion, request.sentPreference = catalog.Version(), request.preference
		pc.send(PlayerControllerClass.Layout().RPC(translationsRPC.Name), schema.String(catalog.Export(request.preference)))
	}
}
