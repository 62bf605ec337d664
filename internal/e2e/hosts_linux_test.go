package e2e_test

import (
	"bufio"
	"fmt"
	"image/png"
	"io"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/testdesk"
)

func TestNothingIsLeftAfterStopping(t *testing.T) {
	me := testdesk.NewUser(t)
	me.Deskhand("daemon", "start").OK()
	me.Deskhand("permissions", "status").OK()
	me.Deskhand("daemon", "stop").OK()
	me.ExpectNothingLeft()

	// The editor's settings are not Deskhand's to remove.
	me.Env = append(me.Env, "XDG_CONFIG_HOME="+t.TempDir(), "XDG_DATA_HOME="+t.TempDir(), "DESKHAND_DESKTOP=left")
	for _, words := range [][]string{
		{"desktop", "start", "left"}, {"app", "launch", "Mousepad"}, {"see", "--screenshot"}, {"clipboard", "set", "text"}, {"clipboard", "save"},
		{"menu", "click", "File > Save As", "--snapshot", "latest"}, {"daemon", "stop"}, {"desktop", "stop", "left"},
	} {
		me.Deskhand(words...).OK()
	}
	me.ExpectNothingLeft()
}

func TestFourDesktopsRunFourTasksAtOnce(t *testing.T) {
	const task = `set -e; export DESKHAND_DESKTOP=$2; PATH=$(dirname "$1"):$PATH
		deskhand desktop start $2 --size 1024x768
		deskhand app launch Mousepad
		deskhand clipboard set "clip of $2"
		deskhand type "keys of $2, " --snapshot latest --input-strategy synthOnly
		deskhand press mod+v --snapshot latest --expect "clip of"
		deskhand menu click "File > Save As" --snapshot latest
		deskhand dialog file $2.txt --snapshot latest`
	me := testdesk.NewUser(t)
	names := []string{"north", "east", "south", "west"}
	var tasks sync.WaitGroup
	for _, name := range names {
		tasks.Go(func() {
			if out, err := me.Command("sh", "-c", task, "sh", me.Program, name).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
		})
	}
	tasks.Wait()
	for _, name := range names {
		if got, _ := os.ReadFile(filepath.Join(me.Home, name+".txt")); string(got) != fmt.Sprintf("keys of %s, clip of %[1]s", name) {
			t.Errorf("%s saved %q", name, got)
		}
		// The desktops that were stopped before this one have taken nothing of its.
		if windows := me.Deskhand("window", "list", "--desktop", name).OK().Text; strings.Count(windows, ".txt") != 1 || !strings.Contains(windows, name+".txt") {
			t.Errorf("%s has the windows %s", name, windows)
		}
		me.Deskhand("desktop", "stop", name).OK()
	}
}

func TestUpgradeUnderARunningHost(t *testing.T) {
	desk := testdesk.New(t)
	form := desk.Form(testdesk.GTK3)
	program := desk.Path("deskhand")
	run := func(args ...string) *testdesk.Result {
		return desk.Run(desk.Command(slices.Concat([]string{program, "--json"}, args)...)).Decoded().OK()
	}
	// As a package manager does it: a new file takes the old one's name.
	install := func(file string) {
		desk.Output("cp", file, program+".new")
		desk.Output("mv", program+".new", program)
	}
	install(testdesk.Binary(t))
	run("window", "list")
	install(testdesk.Release(t, "1.1.0"))
	run("see", "--window-id", form.Arg())
	if got := run("daemon", "status").Field("data.version"); got != "1.1.0" {
		t.Errorf("an idle host did not make way: the host is %s", got)
	}

	install(testdesk.Release(t, "1.2.0"))
	note := run("click", "Count", "--snapshot", "latest").Field("messages.0")
	form.Await(testdesk.Event{Kind: "click", Control: "Count"})
	if !strings.Contains(note, "1.1.0") || !strings.Contains(note, "1.2.0") || !strings.Contains(note, "daemon stop") {
		t.Errorf("a host with a live snapshot said %q", note)
	}
	run("daemon", "stop")
	if note := run("window", "list").Field("messages"); note != "" || run("daemon", "status").Field("data.version") != "1.2.0" {
		t.Errorf("the new host said %q", note)
	}
}

// startSSHD serves this user on loopback with throwaway keys, and gives the ssh command that reaches it.
func startSSHD(t *testing.T, me *testdesk.User) []string {
	t.Helper()
	file := func(name string) string { return filepath.Join(me.Home, name) }
	for _, key := range []string{"host", "client"} {
		me.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).OK()
	}
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(free.Addr().String())
	_ = free.Close()
	if os.Geteuid() == 0 {
		// Run by root it needs this folder, which its service would have made.
		_ = os.MkdirAll("/run/sshd", 0o755)
	}
	sshd := me.Command("/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", "-h", file("host"), "-oListenAddress=127.0.0.1:"+port, "-oPidFile=none",
		"-oAuthorizedKeysFile="+file("client.pub"), "-oAuthenticationMethods=publickey", "-oStrictModes=no")
	said, err := sshd.StderrPipe()
	if err != nil || sshd.Start() != nil {
		t.Fatal("sshd did not start; install openssh-server", err)
	}
	t.Cleanup(func() { _, _ = sshd.Process.Kill(), sshd.Wait() })
	if line, _ := bufio.NewReader(said).ReadString('\n'); !strings.Contains(line, "listening") {
		t.Fatalf("sshd said %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, said) }()
	hostKey, _ := os.ReadFile(file("host.pub"))
	account, err := user.Current()
	if err != nil || os.WriteFile(file("known"), append([]byte("far "), hostKey...), 0o600) != nil {
		t.Fatal("cannot set up the client", err)
	}
	return []string{
		"ssh", "-F", "/dev/null", "-i", file("client"), "-oIdentitiesOnly=yes", "-oBatchMode=yes", "-oHostKeyAlias=far",
		"-oUserKnownHostsFile=" + file("known"), "-p", port, account.Username + "@127.0.0.1",
	}
}

func TestHostIsReachedThroughSSH(t *testing.T) {
	far := testdesk.New(t)
	form := far.Form(testdesk.GTK3)
	far.Deskhand("daemon", "start", "--bridge-socket", "far.sock").OK()

	me := testdesk.NewUser(t)
	near := filepath.Join(me.Home, "near.sock")
	ssh := me.Command(append(startSSHD(t, me), "-N", "-L", near+":"+far.Path("far.sock"))...)
	ssh.Stderr = t.Output()
	if err := ssh.Start(); err != nil {
		t.Fatal(err)
	}
	hangUp := sync.OnceFunc(func() { _, _ = ssh.Process.Kill(), ssh.Wait() })
	defer hangUp()
	me.Env = append(me.Env, "DESKHAND_BRIDGE_SOCKET="+near)
	far.Eventually("the forwarded socket", func() bool { return me.Deskhand("window", "list").Exit == 0 })

	me.Deskhand("see", "--window-id", form.Arg(), "--path", "shot.png").OK()
	shot, err := os.Open(filepath.Join(me.Home, "shot.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer shot.Close()
	image, err := png.Decode(shot)
	if err != nil {
		t.Fatal(err)
	}
	swatch := form.Control("Swatch").Bounds
	if r, g, b, _ := image.At(swatch.X+swatch.Width/2, swatch.Y+swatch.Height/2).RGBA(); r>>8 != 255 || g != 0 || b != 0 {
		t.Errorf("the red swatch came over as %d,%d,%d", r>>8, g>>8, b>>8)
	}
	me.Deskhand("set-value", "héllo 世界", "--on", "Name", "--snapshot", "latest").OK()
	form.Await(testdesk.Event{Kind: "change", Control: "Name", Value: "héllo 世界"})

	hangUp()
	if got := me.Deskhand("click", "Count", "--snapshot", "latest", "--json").Decoded().Fails(desktop.BridgeUnavailable); got.Outcome.State != "refused" {
		t.Error(got)
	}
}
