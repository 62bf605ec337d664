package private

import (
	"crypto/md5" //nolint:gosec // LibreOffice chose it, for a file name.
	"encoding/binary"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"unicode/utf16"
)

func (r *record) officeProfile() string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(r.Dir, "profiles", "libreoffice")}).String()
}

// OfficeSocket is the file that LibreOffice leaves behind when it is ended by
// a signal. It is named after the profile's URL, and is in /tmp whatever
// TMPDIR says.
func OfficeSocket(profileURL string) string {
	name, _ := binary.Append(nil, binary.NativeEndian, utf16.Encode([]rune(profileURL)))
	path := fmt.Appendf(nil, "/tmp/OSL_PIPE_%d_SingleOfficeIPC_", os.Getuid())
	for _, b := range md5.Sum(name) { //nolint:gosec // As above.
		path = fmt.Appendf(path, "%x", b)
	}
	return string(path)
}
