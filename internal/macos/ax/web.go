package ax

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

const (
	// wakeTime is how long a page may take to appear once it was asked for.
	// Chromium waits two seconds before it acts on the request.
	wakeTime = 3 * time.Second
	wakePoll = 100 * time.Millisecond
)

// isLazyBrowser names the browsers that know no AXManualAccessibility. The
// switch that they do know disturbs other apps, so it is not tried on those.
func isLazyBrowser(bundleID string) bool {
	return slices.ContainsFunc([]string{
		"com.google.Chrome", "org.chromium.", "com.microsoft.edgemac", "com.brave.Browser", "com.vivaldi.",
		"com.operasoftware.", "company.thebrowser.", "org.mozilla.firefox",
	}, func(prefix string) bool { return strings.HasPrefix(bundleID, prefix) })
}

// wake asks the app, once, to expose its web content. It gives the time at which
// a Chromium or Electron app was asked, and zero for any other.
func (x *session) wake() (time.Time, error) {
	known := x.client.recall(x.app.Process)
	if known.asked {
		return known.woken, nil
	}
	code := x.AXUIElementSetAttributeValue(x.root, x.Name("AXManualAccessibility"), x.True)
	if err := x.fatal(code); err != nil {
		return time.Time{}, err
	}
	lazy := code != native.AXSuccess && isLazyBrowser(x.app.BundleID)
	if lazy {
		// This reports an error even when it works.
		x.AXUIElementSetAttributeValue(x.root, x.Name("AXEnhancedUserInterface"), x.True)
	}
	var woken time.Time
	if lazy || code == native.AXSuccess {
		woken = time.Now()
	}
	x.client.note(x.app.Process, func(m *memory) { m.asked, m.woken = true, woken })
	return woken, nil
}

// IsWebApp reports whether app turned out to be a browser or built on one.
func (c *Client) IsWebApp(app desktop.App) bool {
	return isLazyBrowser(app.BundleID) || !c.recall(app.Process).woken.IsZero()
}

// walkAwake reads a window, giving its web content time to appear.
func (x *session) walkAwake(ctx context.Context, start origin, opts desktop.ReadOptions) (*desktop.Tree, error) {
	woken, err := x.wake()
	if err != nil {
		return nil, err
	}
	for until, mayFocus := woken.Add(wakeTime), opts.WebFocus; ; {
		tree, k, err := x.walk(start, opts)
		if err != nil || tree.Gap != "" {
			return tree, err
		}
		if missing := len(k.pages) == 0 && (len(k.blanks) > 0 || !woken.IsZero()); !missing {
			return tree, x.requireContent(tree)
		}
		if mayFocus && len(k.blanks) > 0 {
			if err := x.set(k.blanks[0], "AXFocused", x.True); err != nil && !desktop.HasCode(err, desktop.Unsupported) {
				return nil, err
			}
			until, mayFocus = time.Now().Add(wakeTime), false
		}
		if time.Now().After(until) {
			tree.Gap = "the window shows no web content yet; see it again, add --web-focus, or use --ocr"
			return tree, nil
		}
		if err := native.Pause(ctx, wakePoll); err != nil {
			return nil, err
		}
	}
}

func (x *session) requireContent(tree *desktop.Tree) error {
	if root := tree.Root; len(root.Children)+root.Before+root.After > 0 {
		return nil
	}
	return desktop.Errorf(desktop.AccessibilityIncomplete, "%s puts nothing in this window's accessibility tree", desktop.Quote(x.app.Name)).
		WithHint("use --screenshot or --ocr")
}
