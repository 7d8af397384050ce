package translation

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
)

// MaxPreference bounds a player's list of languages, in bytes.
const MaxPreference = 256

// CheckPreference says what is wrong with a player's languages, such as "ko" or "pt-BR,pt,en". None is fine.
func CheckPreference(preference string) error {
	if len(preference) > MaxPreference {
		return fmt.Errorf("a list of languages may have %d bytes", MaxPreference)
	}
	for code := range strings.SplitSeq(preference, ",") {
		if _, err := language.Parse(strings.TrimSpace(code)); err != nil && preference != "" {
			return fmt.Errorf(`expected the code of a language, such as "en" or "pt-BR", got %.40q`, code)
		}
	}
	return nil
}

// languageOf returns the usual spelling of the code in a heading such as "pt_br" or "Korean (ko)", or "".
func languageOf(heading string) string {
	if _, code, found := strings.Cut(heading, "("); found {
		heading = strings.TrimSuffix(code, ")")
	}
	// Nearly any three letters are the code of some language, so "Max" and "Old" must not pass for one.
	base, _, _ := strings.Cut(strings.ReplaceAll(heading, "_", "-"), "-")
	tag, err := language.Raw.Parse(heading)
	if err != nil || len(base) != 2 && (len(base) != 3 || base != strings.ToLower(base)) {
		return ""
	}
	return tag.String()
}

// bestLanguage returns the one of those offered that suits a preference, or else the first.
func bestLanguage(offered []string, preference string) string {
	var wanted []language.Tag
	for code := range strings.SplitSeq(preference[:min(len(preference), MaxPreference)], ",") {
		if tag, err := language.Parse(strings.TrimSpace(code)); err == nil {
			wanted = append(wanted, tag)
		}
	}
	if len(wanted) == 0 || len(offered) == 1 {
		return offered[0]
	}
	tags := make([]language.Tag, len(offered))
	for i, code := range offered {
		tags[i] = language.Make(code)
	}
	if _, at, confidence := language.NewMatcher(tags).Match(wanted...); confidence != language.No {
		return offered[at]
	}
	return offered[0]
}

// pluralForms are in the order of plural.Form.
var pluralForms = []string{otherCase, "zero", "one", "two", "few", "many"}

// pluralForm returns the form that a language uses with a number as it is written, so "1.0" may differ from "1".
func pluralForm(lang, number string) string {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	if whole == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return otherCase
	}
	digits := []byte(whole + fraction)
	for i := range digits {
		digits[i] -= '0'
	}
	return pluralForms[plural.Cardinal.MatchDigits(language.Make(lang), digits, len(whole), len(fraction))]
}

// formsOfWholeNumbers gives, for each form that a language uses, the first number that takes it.
func formsOfWholeNumbers(lang string) map[string]int {
	forms := map[string]int{}
	for n := 120; n >= 0; n-- {
		forms[pluralForm(lang, strconv.Itoa(n))] = n
	}
	return forms
}
