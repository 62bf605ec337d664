package manage

import (
	"context"
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// Screen is a display as replies give it.
type Screen struct {
	Index   int          `json:"index"`
	ID      uint32       `json:"displayID"`
	Name    string       `json:"name"`
	Bounds  desktop.Rect `json:"bounds"`
	Usable  desktop.Rect `json:"visibleBounds"`
	Scale   float64      `json:"scaleFactor"`
	Primary bool         `json:"isPrimary"`
}

// ScreenList is the reply of `screen list`.
type ScreenList struct {
	Screens []Screen `json:"screens"`
	Primary int      `json:"primaryIndex"`
}

// Text is one display to a line.
func (l ScreenList) Text() string {
	return eachLine(l.Screens, func(s Screen) string {
		return fmt.Sprintf("screen %d %s at %s usable %s scale %g%s", s.Index, desktop.Quote(s.Name), s.Bounds, s.Usable, s.Scale, suffixIf(s.Primary, "primary"))
	})
}

// ListScreens lists the displays.
func (m *Manager) ListScreens(ctx context.Context, _ struct{}) (list ScreenList, err error) {
	displays, err := m.Platform.Inventory.Displays(ctx)
	for i, d := range displays {
		if list.Screens = append(list.Screens, Screen{i, d.ID, d.Name, d.Bounds, d.Usable, d.Scale, d.Primary}); d.Primary {
			list.Primary = i
		}
	}
	return list, err
}

// System is the reply of `system info`.
type System struct {
	desktop.SystemInfo
	ScreenList
}

// Text is the system, and then its displays.
func (s System) Text() string {
	line := fmt.Sprintf("%s %s %s  session %s", s.OS, desktop.Quote(s.Version), s.Arch, s.Session) +
		suffixIf(s.WindowManager != "", desktop.Quote(s.WindowManager)) + suffixIf(s.Locked, "locked")
	return strings.TrimSpace(line + "\n" + s.ScreenList.Text())
}

// System describes the machine and the session.
func (m *Manager) System(ctx context.Context, none struct{}) (System, error) {
	info, err := m.Platform.Shell.System(ctx)
	if err != nil {
		return System{}, err
	}
	// A session whose displays cannot be listed is worth describing all the more.
	screens, _ := m.ListScreens(ctx, none)
	return System{info, screens}, nil
}

// Notification is the arguments of `notify`.
type Notification struct {
	Message string `json:"message" arg:"MESSAGE" required:"true" help:"the text to show"`
	Title   string `json:"title,omitempty" help:"its heading (default Deskhand)"`
}

// Validate refuses what no notification can hold.
func (n Notification) Validate() error {
	const most = 4000
	if len(n.Message)+len(n.Title) > most {
		return desktop.Errorf(desktop.LimitExceeded, "the notification is over %d bytes", most).WithHint("shorten it")
	}
	if strings.ContainsRune(n.Message+n.Title, 0) {
		return invalid("the notification holds a null character", "leave it out")
	}
	return nil
}

// Notify shows a notification. Nothing tells whether a person saw it.
func (m *Manager) Notify(ctx context.Context, n Notification) (*Result, error) {
	a := m.begin("notify", desktop.Window{})
	if n.Title == "" {
		n.Title = "Deskhand"
	}
	if err := receipts.Clear(ctx, a.intent); err != nil {
		return nil, err
	}
	if err := m.Platform.Shell.Notify(ctx, n.Title, n.Message); err != nil {
		return nil, err
	}
	return a.end(receipts.DispatchedUnverified), nil
}
