package e2e_test

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
)

const typeScriptSDK = "1.32.3"

// installTypeScriptClient puts the script beside the SDK, which is fetched once.
func installTypeScriptClient(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(testdesk.ModuleDir(), ".tools", "mcp-sdk-"+typeScriptSDK)
	if _, err := os.Stat(filepath.Join(dir, "package-lock.json")); err != nil {
		install := exec.CommandContext(t.Context(), "npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund",
			"@modelcontextprotocol/sdk@"+typeScriptSDK)
		if out, err := install.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	script := filepath.Join(dir, "mcp-client.mjs")
	source, err := os.ReadFile("testdata/mcp-client.mjs")
	if err == nil {
		err = os.WriteFile(script, source, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestTheTypeScriptClientSavesAFile(t *testing.T) {
	const text = "héllo 世界 🙂"
	script := installTypeScriptClient(t)
	desk := testdesk.New(t)
	desk.Mousepad()
	file, shot := desk.Path("saved.txt"), desk.Path("shot.png")
	said := desk.Run(desk.Command("node", script, testdesk.Binary(t), text, filepath.Base(file), shot)).OK().Text
	desk.Eventually("the saved text", func() bool {
		saved, _ := os.ReadFile(file)
		return strings.TrimSpace(string(saved)) == text
	})
	if strings.Count(said, "asked: ") != 1 {
		t.Errorf("only the key needs the foreground, but the client said:\n%s", said)
	}
	data, _ := os.ReadFile(shot)
	if picture, err := png.Decode(bytes.NewReader(data)); err != nil || picture.Bounds().Dx() < 300 {
		t.Errorf("the image of %d bytes is not of a window: %v", len(data), err)
	}
}
