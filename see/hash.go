package see

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/snapshot"
)

// hashView sums up all that a view shows, and where.
func hashView(view *snapshot.View) uint64 {
	var data []byte
	add := func(text string, numbers ...int) {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
		for _, n := range numbers {
			data = binary.AppendVarint(data, int64(n))
		}
	}
	for _, w := range view.Windows {
		add(fmt.Sprint(w))
	}
	add(view.Gap)
	for e := range view.All() {
		add(string(e.Handle), int(e.ID), e.Parent, e.Before, e.After, e.Bounds.X, e.Bounds.Y, e.Bounds.Width, e.Bounds.Height) //nolint:gosec // only hashed
		add(e.Name, int(e.State))
		add(e.Value, e.ValueLength)
		for _, end := range span(e) {
			data = binary.AppendUvarint(data, math.Float64bits(end))
		}
	}
	return xxhash.Sum64(data)
}

// contentHash sums up what would make a window's pixels differ. It is the same
// in any process, and is 0 for a view without a tree.
func contentHash(look *Look) uint64 {
	if look.NoTree != nil || len(look.Trees) == 0 {
		return 0
	}
	hasher := xxhash.New()
	for e := range look.All() {
		_, _ = fmt.Fprintln(hasher, e.Role, e.Name, e.Value, e.State&^desktop.Focused)
	}
	return hasher.Sum64()
}
