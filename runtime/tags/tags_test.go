package tags

import "testing"

func TestATagCountsAsThoseAboveIt(t *testing.T) {
	var s Set
	s.Add("Status.Burning")
	s.Add("Status.Burning")
	s.Add("Status.Slow")
	s.Remove("Status.Burning")
	s.Remove("Status")
	if s.Count("Status") != 2 || !s.HasAll([]string{"Status.Burning", "Status.Slow"}) || s.HasExact("Status") || s.HasAny([]string{"Stat", "Status.Burning.Hot"}) {
		t.Errorf("the set holds %v", s.List())
	}
	if !Matches("Status.Slow", "Status") || Matches("StatusBar", "Status") {
		t.Error("Matches must cut at a dot")
	}
}

func TestAMalformedTagIsRefused(t *testing.T) {
	for tag, valid := range map[string]bool{"A.B": true, "상태.화상": true, "": false, "A..B": false, "A.": false, "A B": false} {
		if err := Check(tag); (err == nil) != valid {
			t.Errorf("Check(%q) = %v", tag, err)
		}
	}
}
