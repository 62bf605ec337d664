package capture

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// Freshness compares a capture's native pixels with the last capture of the
// same window or area.
type Freshness string

// The verdicts.
const (
	First     Freshness = "first"
	Changed   Freshness = "changed"
	Unchanged Freshness = "unchanged"
	// Suspect pixels may be out of date. They back no coordinate.
	Suspect Freshness = "suspect"
)

const rememberedMarks = 256

type verdict struct {
	freshness Freshness
	reason    string
	mark      receipts.CaptureMark
}

// judge gives sc its verdict. If it has the window repaint, it replaces sc with
// what the window then shows.
func (s *Service) judge(ctx context.Context, req *Request, sc *scene, grab grabFunc) (verdict, error) {
	last, known := s.lastMark(sc.key)
	v := verdict{mark: receipts.CaptureMark{Key: sc.key, Tree: req.TreeHash}}
	if w := req.Window; w != nil {
		v.mark.Title = xxhash.Sum64String(w.Title)
		doubt := doubtAbout(last, v.mark)
		switch {
		case !w.OnScreen:
			v.reason = "the window is not on screen, so it may not be drawing itself"
		case known && sc.hash == last.Pixels && doubt != "" && sc.paint == desktop.Painting:
			if proved, err := s.platform.Capturer.ProveRepaint(ctx, *w); err != nil || !proved {
				v.reason = "the pixels are the same " + doubt + ", and no repaint could be shown"
				break
			}
			repainted, err := grab(ctx, sc.engine)
			if err != nil {
				return v, err
			}
			sc.release()
			*sc = *repainted
		}
	}
	if sc.paint == desktop.NotPainting && v.reason == "" {
		v.reason = "the window is not drawing itself"
	}
	v.mark.Pixels = sc.hash
	switch {
	case v.reason != "":
		v.freshness, v.mark.Suspect = Suspect, true
	case !known:
		v.freshness = First
	case sc.hash != last.Pixels:
		v.freshness = Changed
	default:
		v.freshness = Unchanged
		if v.mark.Tree == 0 {
			v.mark.Tree = last.Tree
		}
	}
	s.remember(v.mark)
	return v, ctx.Err()
}

// doubtAbout says why equal pixels would be odd, or is empty if they would not.
func doubtAbout(last, now receipts.CaptureMark) string {
	switch {
	case last.Title != now.Title:
		return "although the title changed"
	case last.Tree != 0 && now.Tree != 0 && last.Tree != now.Tree:
		return "although the accessibility tree changed"
	case last.Suspect:
		return "as in the last capture, which was suspect"
	}
	return ""
}

func (s *Service) lastMark(key string) (receipts.CaptureMark, bool) {
	s.mu.Lock()
	for _, mark := range s.marks {
		if mark.Key == key {
			s.mu.Unlock()
			return mark, true
		}
	}
	s.mu.Unlock()
	if s.history == nil {
		return receipts.CaptureMark{}, false
	}
	return s.history.LastCapture(key)
}

func (s *Service) remember(mark receipts.CaptureMark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.marks = append(slices.DeleteFunc(s.marks, func(old receipts.CaptureMark) bool { return old.Key == mark.Key }), mark)
	s.marks = slices.Delete(s.marks, 0, max(0, len(s.marks)-rememberedMarks))
}
