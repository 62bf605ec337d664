package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// scope plays the part of a test for the harness.
type scope struct {
	cleanups []func()
	failed   bool
}

// abort is what [scope.Fatalf] panics with.
type abort struct{ reason error }

func (*scope) Helper() {}

func (s *scope) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *scope) Failed() bool { return s.failed }

func (*scope) Fatalf(format string, args ...any) { panic(abort{fmt.Errorf(format, args...)}) }

func (*scope) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// attempt turns a Fatalf inside work into an error.
func attempt(work func()) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case abort:
			err = caught.reason
		default:
			panic(caught)
		}
	}()
	work()
	return nil
}

// within runs work in a new scope, and then its cleanups.
func within(work func(*scope)) error {
	s := &scope{}
	err := attempt(func() { work(s) })
	s.failed = err != nil
	for _, cleanup := range slices.Backward(s.cleanups) {
		err = errors.Join(err, attempt(cleanup))
	}
	return err
}
