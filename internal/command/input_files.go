package command

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/desktop"
)

// loadPayload reads a payload's file in the calling process, and settles its type.
func loadPayload(p *act.Payload) error {
	if p.FilePath == "" || p.Text != "" || len(p.Data) > 0 {
		return nil
	}
	var err error
	if p.Data, err = readFile(p.FilePath, act.MaxPayloadBytes); err != nil {
		return err
	}
	if len(p.Data) == 0 {
		return desktop.Errorf(desktop.FileIO, "%s is empty", desktop.Quote(p.FilePath)).WithHint("name a file that has content")
	}
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(p.Data))
	if strings.HasPrefix(sniffed, "text/") {
		// Markup is pasted as its source, unless its type is given.
		sniffed = desktop.ClipText
	}
	if p.FilePath, p.Type = "", cmp.Or(p.Type, sniffed); p.Type == desktop.ClipText {
		p.Data, err = withoutBOM(p.Data)
	}
	return err
}

// withoutBOM gives text in UTF-8, however its byte order mark says it is encoded.
func withoutBOM(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// readInput reads a regular file, or standard input for "-", of at most limit bytes.
func (c *Caller) readInput(path string, limit int) ([]byte, error) {
	if path == Stream {
		return c.ReadStdin(limit)
	}
	return readFile(path, limit)
}

func readFile(path string, limit int) ([]byte, error) {
	path, err := existing(path)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, desktop.Errorf(desktop.FileIO, "%s is not a regular file", desktop.Quote(path)).WithHint("name a file")
	case info.Size() > int64(limit):
		return nil, desktop.Errorf(desktop.LimitExceeded, "%s is over the limit of %d bytes", desktop.Quote(path), limit).WithHint("give a smaller file")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, desktop.Errorf(desktop.FileIO, "cannot read the file: %w", err).WithHint("check its permissions")
	}
	return data, nil
}

// ReadStdin reads all of standard input, and refuses more than limit bytes.
func (c *Caller) ReadStdin(limit int) ([]byte, error) {
	if c.Stdin == nil {
		return nil, desktop.Errorf(desktop.InvalidArgument, "there is no standard input here").WithHint("give the content as an argument")
	}
	data, err := io.ReadAll(io.LimitReader(c.Stdin, int64(limit)+1))
	if err != nil {
		return nil, desktop.Errorf(desktop.FileIO, "cannot read standard input: %w", err).WithHint("pipe the content in")
	}
	if len(data) > limit {
		return nil, desktop.Errorf(desktop.LimitExceeded, "standard input is over the limit of %d bytes", limit).WithHint("send it in parts")
	}
	return data, nil
}

// resolveProgram makes a path absolute, since the host has another working folder.
func resolveProgram(name *string) (err error) {
	if strings.HasPrefix(*name, "./") || strings.HasPrefix(*name, "../") || strings.HasPrefix(*name, "~/") {
		*name, err = Absolute(*name)
	}
	return err
}

// resolveDocument makes a file's path absolute, and leaves a URL as it is.
func resolveDocument(document *string) error {
	if *document == "" {
		return desktop.Errorf(desktop.InvalidArgument, "there is nothing to open").WithHint("name a file, a folder or a URL")
	}
	path, err := existing(*document)
	if err == nil {
		*document = path
	} else if link, malformed := url.Parse(*document); malformed == nil && link.Scheme != "" {
		return nil
	}
	return err
}

// existing is the absolute path of a file or folder that is there.
func existing(path string) (string, error) {
	absolute, err := Absolute(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(absolute); err != nil {
		return "", desktop.Errorf(desktop.FileIO, "cannot find %s", desktop.Quote(absolute)).WithHint("check the path; a URL needs its scheme, such as https://")
	}
	return absolute, nil
}
