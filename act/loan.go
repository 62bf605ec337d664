package act

import (
	"context"
	"time"

	"github.com/deskhand/deskhand/desktop"
)

// What became of the clipboard's earlier content.
const (
	clipUntouched = "not_needed"
	clipRestored  = "restored"
	clipNewer     = "preserved_newer_contents"
	clipPending   = "pending"
	clipLost      = "failed"
)

const (
	// restoreDelay lets an app that has read one format go on to the next.
	restoreDelay = 150 * time.Millisecond
	// readWait is how long an app that answers gets to read the clipboard, and
	// stalledWait how long one that does not, after the reply has gone.
	readWait    = 3 * time.Second
	stalledWait = 20 * time.Second
	readPoll    = 10 * time.Millisecond
)

// loan is the clipboard while it holds content to be pasted.
type loan struct {
	clipboard desktop.Clipboard
	earlier   desktop.Clip
	offer     desktop.ClipOffer
	release   func()
	// readsBefore counts the reads from before the keys, which were not the target's.
	readsBefore int
}

func (a *Actor) borrowClipboard(ctx context.Context, clip desktop.Clip) (*loan, error) {
	release, err := a.clipboard.take(ctx, struct{}{})
	if err != nil {
		return nil, err
	}
	l := &loan{clipboard: a.platform.Clipboard, release: release}
	// Clipboard managers leave concealed content alone: it stays out of their
	// history, and their read cannot pass for the target's.
	clip.Concealed = true
	if l.earlier, err = l.clipboard.ReadClip(ctx); err == nil {
		l.offer, err = l.clipboard.WriteClip(ctx, clip)
	}
	if err != nil {
		release()
		return nil, err
	}
	return l, nil
}

// reads counts the reads since the keys, and reports whether that can be known.
func (l *loan) reads() (int, bool) {
	count, known := l.offer.Reads()
	return count - l.readsBefore, known
}

// await reports whether the content was taken in time. arrived stands in where
// reads cannot be counted. linger is the rest after the last sign of reading.
func (l *loan) await(ctx context.Context, patience, linger time.Duration, arrived func() bool) bool {
	for deadline := time.Now().Add(patience); ; {
		count, known := l.reads()
		if count > 0 || !known && arrived() {
			desktop.Sleep(ctx, linger)
			if again, _ := l.reads(); again == count || time.Now().After(deadline) {
				return true
			}
			continue
		}
		if time.Now().After(deadline) || !l.current(ctx) || !desktop.Sleep(ctx, readPoll) {
			return false
		}
	}
}

// current reports whether nothing is known to have been copied since.
func (l *loan) current(ctx context.Context) bool {
	current, err := l.offer.Current(ctx)
	return current || err != nil
}

// end puts the earlier content back, unless something newer has been copied.
func (l *loan) end(ctx context.Context) string {
	defer l.release()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestSettle)
	defer cancel()
	current, err := l.offer.Current(ctx)
	if err == nil && !current {
		return clipNewer
	}
	if err == nil {
		_, err = l.clipboard.WriteClip(ctx, l.earlier)
	}
	if err != nil {
		return clipLost
	}
	return clipRestored
}

// endLater keeps the content there for an app that has yet to deal with the
// keys, which would otherwise paste what the user had copied.
func (l *loan) endLater(ctx context.Context, linger time.Duration) {
	ctx = context.WithoutCancel(ctx)
	go func() {
		waiting, cancel := context.WithTimeout(ctx, 2*stalledWait)
		defer cancel()
		l.await(waiting, stalledWait, linger, func() bool { return false })
		l.end(ctx)
	}()
}
