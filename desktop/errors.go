package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Code is the stable name of a kind of failure.
type Code string

// The request is wrong.
const (
	InvalidArgument    Code = "INVALID_ARGUMENT"
	InvalidCoordinates Code = "INVALID_COORDINATES"
	AmbiguousTarget    Code = "AMBIGUOUS_TARGET"
	LimitExceeded      Code = "LIMIT_EXCEEDED"
)

// The target is missing or is not what the caller saw.
const (
	AppNotFound      Code = "APP_NOT_FOUND"
	WindowNotFound   Code = "WINDOW_NOT_FOUND"
	ElementNotFound  Code = "ELEMENT_NOT_FOUND"
	MenuBarNotFound  Code = "MENU_BAR_NOT_FOUND"
	MenuItemNotFound Code = "MENU_ITEM_NOT_FOUND"
	SnapshotNotFound Code = "SNAPSHOT_NOT_FOUND"
	SnapshotForeign  Code = "SNAPSHOT_FOREIGN"
	SnapshotStale    Code = "SNAPSHOT_STALE"
	ElementDisabled  Code = "ELEMENT_DISABLED"
	TargetBlocked    Code = "TARGET_BLOCKED"
)

// The caller may not, or the backend cannot.
const (
	ForegroundRequired        Code = "FOREGROUND_REQUIRED"
	PolicyDenied              Code = "POLICY_DENIED"
	ConfirmationRequired      Code = "CONFIRMATION_REQUIRED"
	Unsupported               Code = "UNSUPPORTED"
	PermissionAccessibility   Code = "PERMISSION_ERROR_ACCESSIBILITY"
	PermissionScreenRecording Code = "PERMISSION_ERROR_SCREEN_RECORDING"
	PermissionEventPosting    Code = "PERMISSION_ERROR_EVENT_SYNTHESIZING"
)

// The desktop or the host cannot be reached.
const (
	DisplayUnavailable       Code = "DISPLAY_UNAVAILABLE"
	DisplayUnauthorized      Code = "DISPLAY_UNAUTHORIZED"
	AccessibilityUnavailable Code = "ACCESSIBILITY_UNAVAILABLE"
	ScreenLocked             Code = "SCREEN_LOCKED"
	DesktopNotFound          Code = "DESKTOP_NOT_FOUND"
	BridgeUnavailable        Code = "BRIDGE_UNAVAILABLE"
)

// The work was tried and failed.
const (
	AppNotResponding        Code = "APP_NOT_RESPONDING"
	AccessibilityIncomplete Code = "ACCESSIBILITY_INCOMPLETE"
	CaptureFailed           Code = "CAPTURE_FAILED"
	InteractionFailed       Code = "INTERACTION_FAILED"
	Interrupted             Code = "INTERRUPTED"
	Timeout                 Code = "TIMEOUT"
	FileIO                  Code = "FILE_IO_ERROR"
	Internal                Code = "INTERNAL_ERROR"
)

// ErrNeverAccessible is the cause of a missing tree that no waiting will bring.
var ErrNeverAccessible = errors.New("its toolkit has no accessibility")

// Error is a failure with a code and a next step. It survives the socket.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Candidates are the choices of an ambiguous request, or its near misses.
	Candidates []string `json:"candidates,omitempty"`
	// MaybeSent marks the failure of an action that the app may have received.
	MaybeSent bool `json:"mutation_dispatched,omitempty"`

	cause error
}

// Errorf makes an Error. A %w verb keeps the cause for [errors.Is].
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// WithHint sets the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithCandidates attaches the first few candidates and counts the others.
func (e *Error) WithCandidates(candidates []string) *Error {
	const most = 8
	e.Candidates = slices.Clone(candidates[:min(most, len(candidates))])
	if extra := len(candidates) - most; extra > 0 {
		e.Candidates = append(e.Candidates, fmt.Sprintf("and %d more", extra))
	}
	return e
}

// AfterSending marks that the app may have received the action.
func (e *Error) AfterSending() *Error {
	e.MaybeSent = true
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// AsError gives any non-nil error a code.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Errorf(Timeout, "the request ran out of time: %w", err).WithHint("run `deskhand see` to learn where things stand")
	case errors.Is(err, context.Canceled):
		return Errorf(Interrupted, "the request was cancelled: %w", err).WithHint("run `deskhand see` to learn where things stand")
	}
	return Errorf(Internal, "%w", err).WithHint("this is a fault in Deskhand; please report it")
}

// HasCode reports whether err is an Error with the given code.
func HasCode(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}
