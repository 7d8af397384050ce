package tests

import (
	"bytes"
	bin "encoding/binary"
	"image/color"
	"testing"
)

// silentWAV is mono, with 8,000 samples a second.
func silentWAV(seconds float64) string {
	samples := uint32(seconds * 8000)
	var file bytes.Buffer
	for _, part := range []any{
		[]byte("RIFF"), 36 + 2*samples, []byte("WAVEfmt "), uint32(16), []uint16{1, 1}, []uint32{8000, 16000}, []uint16{2, 16},
		[]byte("data"), 2 * samples, make([]int16, samples),
	} {
		_ = bin.Write(&file, bin.LittleEndian, part)
	}
	return file.String()
}

const effectsGame = `
local Hero = Class("Hero", Pawn, { Components = { Look = Visual { Size = Vector(0.1, 0.1, 0.1) } } })
function Hero:OnInput_Bang(pressed)
  if pressed then
    self:SendCue("Bang", { Location = Vector(5, 0, 0), Data = { Word = "<b>pow</b>" } })
    self:SendCue("Specks", { Location = Vector(-5, 0, 0) })
    self:SendCue("Broken")
    for _ = 1, 2 do self:SendCue("Twice", { Location = Vector(0, 8, 0) }) end
  end
end
local Mill = Class("Mill", Actor, { Components = { Hum = Audio { File = "hum.wav" } } })
return Experience {
  PawnData = PawnData { PawnClass = Hero, CameraMode = "std.camera.top_down", InputConfig = InputConfig { Actions = { Bang = Input.Button { "B" } } } },
  Actors = { { Class = Mill } },
  Actions = {
    Action.AddMusic "theme.wav",
    Action.AddCueEffects { Effects = {
      Bang = { Sound = { File = "bang.wav", Range = 10 }, Sprite = { File = "bang.png", Duration = 10 },
        Text = { Text = "{Word}", Duration = 10 }, Shake = { Strength = 1, Duration = 10, Range = 0 } },
      Specks = { Particles = { Color = "#00ff00", Speed = 0, Size = 1, Duration = 10 } },
      Twice = { Text = { Text = "twice", Duration = 10 } },
      Broken = { Sound = "broken.wav" },
    } },
  },
}`

func TestThePagePlaysEffectsAndSounds(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": effectsGame, "assets/bang.png": squarePNG(t, color.RGBA{R: 255, A: 255}),
		"assets/bang.wav": silentWAV(0.25), "assets/hum.wav": silentWAV(0.5), "assets/theme.wav": silentWAV(1), "assets/broken.wav": "RIFF",
	})
	server, _ := serve(t, folder)
	tab := openPlayer(t, browser, server, "")
	tab.awaitPawn()
	// Each sound is known by its length.
	tab.eval(`window.played = {}; window.stopped = [];
		const {connect, stop} = AudioBufferSourceNode.prototype;
		AudioBufferSourceNode.prototype.connect = function (gain) {
			const voice = played[this.buffer.duration.toFixed(2)] = {loop: this.loop, gain: gain.gain.value};
			gain.connect = panner => (voice.pan = panner.pan.value, connect.call(gain, panner));
			return connect.call(this, gain);
		};
		AudioBufferSourceNode.prototype.stop = function (when) { stopped.push(this.buffer.duration.toFixed(2)); stop.call(this, when) }`)
	tab.click("#view")
	tab.until(`played["0.50"]?.loop && played["1.00"]?.loop`)

	// On a busy machine a sound may be too late to be played, so the key is pressed until one is not.
	press := `["keydown", "keyup"].forEach(kind => dispatchEvent(new KeyboardEvent(kind, {code: "KeyB"})))`
	tab.until(`played["0.25"] && document.querySelector("#notices").innerText.includes("broken.wav") || %s`, press)
	if mix := tab.eval(`[played["0.25"].loop, played["0.25"].gain, played["0.25"].pan > 0].join()`); mix != "false,0.25,true" {
		t.Errorf("a sound half way to its Range, on the right, has loop, gain and side %s", mix)
	}
	tab.awaitText("#floating", "<b>pow</b>")
	tab.until(`colorAt({X: 5, Y: 0}) === "255,0,0,255" && colorAt({X: -5, Y: 0}) === "0,255,0,255" && document.querySelector("#view").style.translate`)
	tab.until(`(([older, newer]) => newer && newer.getBoundingClientRect().y - older.getBoundingClientRect().y > 16)(
		[...document.querySelectorAll(".floating-text")].filter(text => text.textContent === "twice").slice(-2))`)
	if warnings := tab.eval(`document.querySelectorAll(".notice").length`); warnings != "1" {
		t.Errorf("a damaged sound gave %s warnings, want 1", warnings)
	}

	save(t, folder, map[string]string{"assets/theme.wav": silentWAV(2)})
	tab.until(`played["2.00"]?.loop && stopped.join() === "1.00"`)
}
