package atspi

import "context"

// The ATK bridge never lets go of a direct connection, even a closed one, and polls
// them all in every turn of the app's main loop. So a line is used again and again.

// mostSpares is enough for actions in quick succession, each of which holds its
// line until it is known not to have opened a dialog.
const mostSpares = 32

// lineForAction gives a direct connection that nothing else is using.
func (a *app) lineForAction(ctx context.Context) (*link, error) {
	if line := a.takeSpare(); line != nil && line.Connected() {
		return line, nil
	}
	return dial(ctx, a.directAddress, nil)
}

func (a *app) takeSpare() *link {
	select {
	case line := <-a.spares:
		return line
	default:
		return nil
	}
}

func (a *app) keepSpare(line *link) {
	if a.alive() {
		select {
		case a.spares <- line:
			return
		default:
		}
	}
	_ = line.Close()
}

// keepIfFree keeps a line that answers, and so is not still running its action.
func (a *app) keepIfFree(line *link) {
	s := newSession(context.Background(), a, line)
	defer s.close()
	if s.ping() {
		a.keepSpare(line)
	} else {
		_ = line.Close()
	}
}
