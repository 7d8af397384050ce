package main

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// vaultCode is set in main.go, which is no part of the browser client. Players can read this file's strings.
var vaultCode string

// Vault is the Go value of an instance. Scripts and clients never see its fields.
type Vault struct {
	engine.Actor
	code string
}

// TryCode is vault:TryCode(code) in Lua. An error is raised at the script's line.
func (v *Vault) TryCode(args []any) (any, error) {
	if len(args) != 1 {
		return nil, errors.New("TryCode takes one code")
	}
	if err := v.Set("Tries", v.Get("Tries").Int()+1); err != nil {
		return nil, err
	}
	if args[0] != v.code {
		return false, nil
	}
	v.Call("Opened")
	return true, nil
}

var vaultClass = engine.MustClass(engine.ClassSpec{
	Name:   "Vault",
	Parent: engine.ActorClass,
	New:    func() engine.Instance { return &Vault{code: vaultCode} },
	Properties: []schema.Property{
		{Name: "Tries", Type: &schema.Type{Kind: schema.KindInt}},
	},
	Methods: map[string]engine.Method{
		"TryCode": engine.Func((*Vault).TryCode),
		"Opened":  engine.Notify(func(*Vault) {}), // for a script to override
	},
})
