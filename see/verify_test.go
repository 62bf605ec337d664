package see

import (
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func TestVerifyDoesNotFollowAWindowsIDToAnotherProcess(t *testing.T) {
	r := newRig(t, button("Save"))
	req := VerifyRequest{On: r.see(Request{}).Elements[0].ID.String(), Timeout: new(desktop.Duration)}
	for _, want := range []Status{Satisfied, Unsatisfied} {
		verdict, err := r.observer.Verify(t.Context(), "", req)
		if r.check(err); verdict.Status != want {
			t.Fatalf("got %s, want %s", verdict.Text(), want)
		}
		r.List[0].App.Start++
	}
}
