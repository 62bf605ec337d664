package command

import (
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// longestName is more than any command or argument is called.
const longestName = 60

// Excerpt quotes the start of a word that a caller got wrong.
func Excerpt(word string) string {
	if len(word) > longestName {
		return desktop.Quote(strings.ToValidUTF8(word[:longestName], "")) + "..."
	}
	return desktop.Quote(word)
}

// Nearest is the name that word is most likely a slip for, or "".
func Nearest(word string, names []string) string {
	if len(word) > longestName {
		return ""
	}
	word = strings.ToLower(word)
	// With more slips than this, --all would pass for --app.
	most := min(max((len(word)+1)/3, 1), 3)
	best, least := "", most+1
	for _, name := range names {
		slips := editDistance(word, name)
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			slips = min(slips, most, 2)
		}
		if slips < least && slips < len(name) {
			best, least = name, slips
		}
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				cost[i][j] = 1 + min(cost[i-2][j-2], cost[i-1][j], cost[i][j-1])
			default:
				cost[i][j] = 1 + min(cost[i-1][j-1], cost[i-1][j], cost[i][j-1])
			}
		}
	}
	return cost[len(a)][len(b)]
}
