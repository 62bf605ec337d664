// Package e2e_test drives the built binary against real applications, and
// judges it by what they recorded.
package e2e_test

import (
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestMain(m *testing.M) { testdesk.Main(m) }
