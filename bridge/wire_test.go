package bridge

import (
	"bytes"
	"net/http/httptest"
	"testing"

	"github.com/deskhand/deskhand/receipts"
)

func FuzzReadReply(f *testing.F) {
	for _, seed := range []string{
		"{\"sizes\":[2,1]}\n{}x", "{\"files\":[{}],\"sizes\":[0,0,3]}\nabc", "{\"sizes\":[-1,0]}\n", "{\"sizes\":[9223372036854775807,1]}\n", "{\"sizes\":[5,0]}\nab", "null\n", "HTTP", "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		if reply, err := readReply(bytes.NewReader(frame)); err == nil && len(reply.Data)+len(reply.Text) > len(frame) {
			t.Fatalf("%q is read as %+v", frame, reply)
		}
	})
}

func FuzzAReplyArrivesWholeOrNotAtAll(f *testing.F) {
	f.Add([]byte(`{"a":1}`), "two\nlines", []byte("\x89PNG\n\x00"), uint(3))
	f.Add([]byte(nil), "", []byte(nil), uint(0))
	f.Fuzz(func(t *testing.T, data []byte, text string, file []byte, cut uint) {
		recorder := httptest.NewRecorder()
		if err := writeReply(recorder, &Reply{Data: data, Text: text, Files: []receipts.Attachment{{Data: file}}}); err != nil {
			t.Fatal(err)
		}
		frame := recorder.Body.Bytes()
		if got, err := readReply(bytes.NewReader(frame)); err != nil || !bytes.Equal(got.Data, data) || got.Text != text || !bytes.Equal(got.Files[0].Data, file) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if got, err := readReply(bytes.NewReader(frame[:cut%uint(len(frame))])); err == nil {
			t.Fatalf("a part of the frame is read as %+v", got)
		}
	})
}
