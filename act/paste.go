package act

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/profiles"
	"github.com/deskhand/deskhand/receipts"
	"github.com/deskhand/deskhand/see"
)

// Paste is the arguments of `paste`.
type Paste struct {
	Payload
	On           string           `json:"on,omitempty" help:"element ID or label"`
	RestoreDelay desktop.Duration `json:"restore_delay,omitempty" mcp:"-" help:"pause between the app's read and the restoring (default 150ms)"`
	Options
}

// Place is the field, if one is named.
func (p Paste) Place() (Place, error) { return parseElement(p.On) }

// Validate refuses malformed content.
func (p Paste) Validate() error {
	if p.RestoreDelay.Std() > 10*time.Second {
		return invalid("--restore-delay is too long", "wait at most 10s")
	}
	return cmp.Or(p.Payload.Validate(), errorOf(p.Place()), p.Options.Validate())
}

// Pasted is the reply of `paste`.
type Pasted struct {
	*Result
	Type string `json:"pastedUti"`
	Size int    `json:"pastedSize"`
	// Cleanup says what became of the clipboard's earlier content.
	Cleanup string `json:"clipboardCleanupStatus"`
}

// pasting is one paste on its way.
type pasting struct {
	edit
	clip desktop.Clip
	// lent says that the content is the caller's, and not yet on the clipboard.
	lent    bool
	linger  time.Duration
	loan    *loan
	cleanup string
	// ignored says that the app is known not to have read the content.
	ignored bool
}

// Paste enters content as a paste does. Plain text goes straight into a field
// that takes it; anything else borrows the clipboard.
func (a *Actor) Paste(ctx context.Context, session string, p Paste, book *profiles.Book) (*Pasted, error) {
	place, err := p.Place()
	if err != nil {
		return nil, err
	}
	content := p.Payload
	job := &pasting{clip: content.Clip(), lent: content.Given(), linger: cmp.Or(p.RestoreDelay.Std(), restoreDelay), cleanup: clipUntouched}
	result, err := a.perform(ctx, session, "paste", p.Options, []Place{place}, func(ctx context.Context, t *attempt) (plan, error) {
		job.attempt = t
		return job.plan(ctx, place, book)
	})
	if result == nil {
		return nil, err
	}
	if note := map[string]string{
		clipRestored: "the clipboard was restored",
		clipNewer:    "something was copied meanwhile, and was left on the clipboard",
		clipPending:  "the app has not read the clipboard yet; it is restored once it has, or in " + stalledWait.String(),
		clipLost:     "the clipboard's earlier content could not be put back",
	}[job.cleanup]; note != "" {
		result.Notes = append(result.Notes, note)
	}
	return &Pasted{result, job.clip.Formats[0].Type, len(job.clip.Formats[0].Data), job.cleanup}, err
}

func (p *pasting) plan(ctx context.Context, place Place, book *profiles.Book) (plan, error) {
	on, named, err := p.findField(ctx, place)
	if err != nil {
		return plan{}, err
	}
	if on != nil && !on.element.State.Has(desktop.Editable) && (on.element.Role == desktop.RoleTextField || on.element.Role == desktop.RoleTextArea) {
		return plan{}, desktop.Errorf(desktop.ElementDisabled, "%s is read-only", on.shown.Describe()).WithHint("choose a field that can be edited")
	}
	if err := p.learnContent(ctx); err != nil {
		return plan{}, err
	}
	shortcut, err := p.shortcut(book, "paste")
	if err != nil {
		return plan{}, err
	}
	if p.intent.Chords = shortcut.Chords; shortcut.Fallback && p.keysReachShell(on) {
		p.intent.Chords = []desktop.Chord{{Modifiers: desktop.Control | desktop.Shift, Key: "v"}}
	}
	var routes []route
	if on != nil {
		p.aim(ctx, on)
		fits := on.element.Role == desktop.RoleTextArea || on.element.Role == desktop.RoleTextField && !strings.Contains(p.text, "\n")
		if p.lent && p.isPlain() && fits && checkText(p.text) == nil {
			routes = []route{{receipts.AccessibilityValue, p.insert}}
		}
	}
	if !named {
		on = nil
	}
	keyed, err := p.keying(ctx, on, p.keys)
	for _, r := range keyed {
		if p.lent {
			r = p.lending(r)
		}
		routes = append(routes, r)
	}
	return plan{routes, p.judge}, err
}

// learnContent finds the text that will arrive, to read it back and keep it out of the reply.
func (p *pasting) learnContent(ctx context.Context) (err error) {
	if !p.lent {
		if p.clip, err = p.platform.Clipboard.ReadClip(ctx); err != nil {
			return err
		}
		if len(p.clip.Formats) == 0 {
			return invalid("the clipboard is empty", "give the text to paste")
		}
	}
	if at := slices.IndexFunc(p.clip.Formats, func(f desktop.ClipFormat) bool { return f.Type == desktop.ClipText }); at >= 0 {
		p.text = strings.ReplaceAll(string(p.clip.Formats[at].Data), "\r\n", "\n")
	}
	// A field of one line may drop or replace the line breaks.
	first, _, _ := strings.Cut(strings.TrimSpace(p.text), "\n")
	p.intent.Characters, p.private = utf8.RuneCountInString(p.text), []string{first}
	return nil
}

func (p *pasting) isPlain() bool {
	return len(p.clip.Formats) == 1 && p.clip.Formats[0].Type == desktop.ClipText
}

// keys gives the chord, once the field has the focus.
func (p *pasting) keys(ctx context.Context) [][]desktop.Event {
	if focus := p.before.Focus(); p.field == nil && focus != nil && takesText(focus) {
		p.aim(ctx, &target{window: p.intent.Window, element: focus, shown: focus})
	}
	if p.field != nil && p.field.element.Role != desktop.RoleCell {
		p.restoreSelection(ctx)
	}
	if p.loan != nil {
		p.loan.readsBefore, _ = p.loan.offer.Reads()
	}
	strokes := make([][]desktop.Event, len(p.intent.Chords))
	for i, chord := range p.intent.Chords {
		strokes[i] = keyStroke(chord.Modifiers, chord.Key)
	}
	return strokes
}

// lending puts the content on the clipboard for as long as a route needs it there.
func (p *pasting) lending(keys route) route {
	return route{keys.mechanism, func(ctx context.Context) (err error) {
		if p.loan, err = p.borrowClipboard(ctx, p.clip); err != nil {
			return err
		}
		err = keys.send(ctx)
		sent := err == nil || p.units > 0 || desktop.AsError(err).MaybeSent
		if sent && !p.loan.await(ctx, readWait, p.linger, func() bool { return p.shows(ctx) }) && p.loan.current(ctx) {
			if !p.answers(ctx) {
				p.cleanup = clipPending
				p.loan.endLater(ctx, p.linger)
				return err
			}
			// It may have woken only now, with the keys still to come.
			taken := p.loan.await(ctx, firstEffect, p.linger, func() bool { return p.shows(ctx) })
			_, counted := p.loan.reads()
			p.ignored = counted && !taken
		}
		p.cleanup = p.loan.end(ctx)
		return err
	}}
}

// shows reports whether the window shows that something has arrived.
func (p *pasting) shows(ctx context.Context) bool {
	if p.readable {
		now, ok := p.readText(ctx, p.field)
		return ok && now != p.was
	}
	after, err := p.lookAfter(ctx)
	return err == nil && p.hasEvidence(after)
}

// answers reports whether the app can be shown to be dealing with its events.
func (p *pasting) answers(ctx context.Context) bool {
	look, err := p.observer.Look(ctx, p.before.Window(), see.LookOptions{Fresh: true})
	return err == nil && look.NoTree == nil || desktop.HasCode(err, desktop.WindowNotFound)
}

// judge reads the field back, without ever saying what it holds.
func (p *pasting) judge(ctx context.Context, after *see.Look) verdict {
	if after != nil && p.field != nil {
		if live := after.ByHandle(p.field.element.Handle); live != nil {
			p.private = append(p.private[:1], live.Value)
		}
	}
	now, ok := desktop.Text{}, false
	if p.readable && p.isPlain() && p.field.element.Role != desktop.RoleCell {
		now, ok = p.readText(ctx, p.field)
	}
	visible := func(text string) string { return strings.Join(strings.Fields(text), "") }
	switch {
	case p.ignored:
		return verdict{state: receipts.SuspectedNoop, detail: "the app did not read the clipboard"}
	case !ok:
		return p.anyEvidence(ctx, after)
	case now.Content == p.was.Content && now.Content == p.expected():
		return verdict{state: receipts.DispatchedUnverified, detail: "the field holds that text, as it did before"}
	case now.Content == p.was.Content:
		return verdict{state: receipts.SuspectedNoop, detail: "the field's text did not change"}
	case visible(now.Content) == visible(p.expected()), p.arrived(now):
		return confirmed
	}
	return verdict{state: receipts.Partial, detail: "the field holds something else; `deskhand text --on " + p.field.shown.ID.String() + "` reads it"}
}
