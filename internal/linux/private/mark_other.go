//go:build !linux

package private

import "errors"

func limitMark(int) uint64 { return 0 }

func setLimitMark(uint64) error { return errors.ErrUnsupported }
