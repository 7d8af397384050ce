package program

import (
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/schema"
)

// FilesOfKind gives the files that may be named where a type asks for an asset.
var FilesOfKind = map[schema.AssetKind][]gamefiles.FileKind{
	schema.ImageAsset:  {gamefiles.Image},
	schema.SpriteAsset: {gamefiles.Image, gamefiles.Sheet},
	schema.SoundAsset:  {gamefiles.Sound},
	schema.FontAsset:   {gamefiles.Font},
}
