package suggest

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"Health", "Speed", "Heat", "X", "PawnData"}
	for typed, want := range map[string]string{
		"Helth": "Health", "health": "Health", "Sepde": "Speed", "pawn_data": "PawnData",
		"x": "X", "Q": "", "Ammunition": "", "": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("Helth", []string{"Health"}); got != `; did you mean "Health"?` {
		t.Errorf("got %q", got)
	}
	if got := Hint("Helth", []string{"Speed"}); got != "" {
		t.Errorf("got %q", got)
	}
}
