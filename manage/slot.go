package manage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/userdirs"
)

// Slot is the arguments of `clipboard save` and `clipboard restore`.
type Slot struct {
	Name string `json:"slot,omitempty" arg:"SLOT" help:"slot name (default 0)"`
}

// Validate keeps a name from being a path.
func (s Slot) Validate() error {
	if len(s.Name) > 64 || strings.Trim(strings.ToLower(s.Name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return invalid("that is no name for a slot", "use up to 64 letters, digits, - and _")
	}
	return nil
}

func (s Slot) name() string { return cmp.Or(s.Name, "0") }

// file is in the runtime folder, which no other user can enter.
func (s Slot) file() (string, error) {
	dir, err := userdirs.Runtime()
	return filepath.Join(dir, "clipboard-"+s.name()+".json"), err
}

func (s Slot) unusable(err error) error {
	return desktop.Errorf(desktop.FileIO, "slot %s cannot be used: %w", s.name(), err).WithHint("check the space in the runtime folder, and save again")
}

// Saved is the reply of `clipboard save`.
type Saved struct {
	Slot    string   `json:"slot"`
	Formats []Format `json:"formats"`
}

// Text names the slot and its types.
func (s Saved) Text() string {
	return "saved in slot " + s.Slot + ": " + cmp.Or(listFormats(s.Formats), "an empty clipboard")
}

// SaveClip keeps every format of the clipboard in a slot.
func (m *Manager) SaveClip(ctx context.Context, slot Slot) (Saved, error) {
	clip, err := m.readClip(ctx)
	if err != nil {
		return Saved{}, err
	}
	path, err := slot.file()
	if err != nil {
		return Saved{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".clipboard-*")
	if err != nil {
		return Saved{}, slot.unusable(err)
	}
	if err = errors.Join(json.NewEncoder(file).Encode(clip), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return Saved{}, slot.unusable(err)
	}
	return Saved{slot.name(), formatsOf(clip)}, nil
}

// RestoreClip puts a slot's content back, and empties the slot.
func (m *Manager) RestoreClip(ctx context.Context, slot Slot) (*Result, error) {
	path, err := slot.file()
	if err != nil {
		return nil, err
	}
	var clip desktop.Clip
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, desktop.Errorf(ClipboardEmpty, "nothing is saved in slot %s", slot.name()).WithHint("run `deskhand clipboard save` first; restoring empties a slot")
	}
	if err = cmp.Or(err, json.Unmarshal(data, &clip)); err != nil {
		return nil, slot.unusable(err)
	}
	result, err := m.writeClip(ctx, "clipboard restore", clip)
	if err == nil {
		if err := os.Remove(path); err != nil {
			result.Notes = append(result.Notes, slot.unusable(err).Error())
		}
	}
	return result, err
}
