package manage

import "strings"

func spellEach[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}

func eachLine[T any](items []T, line func(T) string) string {
	return strings.Join(spellEach(items, line), "\n")
}

// suffixIf is text after a space, or nothing.
func suffixIf(holds bool, text string) string {
	if holds {
		return " " + text
	}
	return ""
}
