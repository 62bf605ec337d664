package command

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
)

// parseBatch takes standard input as far as a batch goes before its first step.
func parseBatch(input string) ([]step, error) {
	runtime := &Runtime{Config: Config{Commands: All()}}
	batch := batchArgs{Snapshot: "latest"}
	if err := prepareBatch(&Caller{Runtime: runtime, Stdin: strings.NewReader(input)}, &batch); err != nil {
		return nil, err
	}
	return checkSteps(&Call{runtime: runtime}, batch)
}

func TestStepsArriveAsWritten(t *testing.T) {
	text := rapid.StringMatching(`[\pL\pN\pS\pP \n\t]{1,20}`)
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(text, 1, 8).Draw(t, "values")
		written := make([]string, len(values))
		for i, value := range values {
			step, _ := json.Marshal(map[string]string{"command": rapid.SampledFrom([]string{"set-value", "set_value"}).Draw(t, "name"), "on": "Name", "value": value})
			written[i] = string(step)
		}
		array := "[" + strings.Join(written, ",\r\n") + "]"
		steps, err := parseBatch(rapid.SampledFrom([]string{array, "\ufeff" + array, strings.Join(written, "\n")}).Draw(t, "input"))
		if err != nil || len(steps) != len(values) {
			t.Fatalf("%d steps, %v", len(steps), err)
		}
		for i, s := range steps {
			if want := (&act.SetValue{On: "Name", Value: &values[i]}); !reflect.DeepEqual(s.args, want) {
				t.Fatalf("step %d is %+v", i+1, s.args)
			}
		}
	})
}

func TestAnyInputIsStepsOrARefusal(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		`[`, `]`, `{`, `}`, `,`, `:`, `null`, `1e999`, `""`, "\n", "\xff", "\x00", `"command"`, `"batch"`, `"action"`, `{"command":"click","on":"A"}`,
		`{"command":"menu","action":`, `{"command":"press","keys":`, `{"command":"verify","timeout":`, `"click"`, `[{}]`,
	})
	rapid.Check(t, func(t *rapid.T) {
		wantStepsOrRefusal(t, strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), ""), desktop.InvalidArgument)
	})
}

func FuzzBatch(f *testing.F) {
	f.Add(`[{"command":"menu","action":"click","path":"File > New"},{"command":"press","keys":["mod+s"]}]`)
	f.Add("\ufeff" + `{"command":"verify","text":"Saved","timeout":"2s"}` + "\r\n{")
	f.Fuzz(func(t *testing.T, input string) {
		wantStepsOrRefusal(t, input, desktop.InvalidArgument, desktop.LimitExceeded)
	})
}

func wantStepsOrRefusal(t rapid.TB, input string, refusals ...desktop.Code) {
	steps, err := parseBatch(input)
	if err == nil && len(steps) == 0 || err != nil && (!slices.Contains(refusals, desktop.AsError(err).Code) || desktop.AsError(err).Hint == "") {
		t.Fatalf("%d steps, %#v", len(steps), err)
	}
}

func TestARefusalNamesTheStepAndTheCause(t *testing.T) {
	const good = `{"command":"menu","action":"click","path":"File > New"}`
	second := func(step string) string { return fmt.Sprintf("[%s,\n%s]", good, step) }
	for input, want := range map[string]string{
		"":                              "no steps",
		second(`{"command" "click"}`):   "line 2",
		good + "\n" + good + "\n{oops}": "line 3",
		second(`7`):                     "step 2: it must be an object",
		second(`{"command":"clik"}`):    `step 2: there is no command "clik"`,
		second(`{"command":"batch"}`):   "step 2 (batch): a batch cannot be a step",
		second(`{"command":"pause"}`):   "step 2 (pause): pause cannot be a step",
		second(`{"command":"click"}`):   "step 2 (click): no target",
		second(`{"command":"type","txt":"dummy-secret"}`):    `step 2 (type): type has no argument "txt"`,
		second(`{"command":"type","text":["dummy-secret"]}`): "step 2 (type): text must be",
		strings.Repeat(good, mostSteps+1):                    "over 100 steps",
		strings.Repeat(" ", mostBatchBytes+1):                "over the limit",
	} {
		if _, err := parseBatch(input); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "dummy") {
			t.Errorf("%.80q gave %v, want %s", input, err, want)
		}
	}
}
