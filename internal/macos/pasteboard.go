package macos

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/macos/native"
)

const (
	concealedType = "org.nspasteboard.ConcealedType"
	fileType      = "public.file-url"
	// itemMark follows the type of a format that belongs to a later item than
	// the first, so that a clip of several items can be put back as it was.
	itemMark     = ";item="
	mostClipSize = 256 << 20
)

// clipTypes pairs the portable types with their native names.
func clipTypes() map[string]string {
	return map[string]string{desktop.ClipText: "public.utf8-plain-text", desktop.ClipHTML: "public.html", desktop.ClipPNG: "public.png"}
}

// pasteboard implements [desktop.Clipboard].
type pasteboard struct{ frameworks *native.Frameworks }

// Serving implements [desktop.Clipboard]. The system keeps the content.
func (pasteboard) Serving() bool { return false }

// ReadClip implements [desktop.Clipboard].
func (p pasteboard) ReadClip(ctx context.Context) (desktop.Clip, error) {
	return withAppKit(ctx, p.frameworks, func(s *native.Scope, kit *native.AppKit) (desktop.Clip, error) {
		board := kit.Pasteboard()
		if kit.AccessBehavior != nil && kit.AccessBehavior(board) == native.PasteboardDenied {
			return desktop.Clip{}, desktop.Errorf(desktop.Unsupported, "macOS does not let this program read the clipboard").
				WithHint("allow it in System Settings > Privacy & Security > Paste from Other Apps")
		}
		var clip desktop.Clip
		var files []byte
		size := 0
		for i, item := range s.List(kit.PasteboardItems(board)) {
			for _, kind := range s.List(kit.ItemTypes(item)) {
				name, data := s.Text(kind), kit.ItemData(item, kind)
				if data != 0 {
					size += int(s.CFDataGetLength(data))
				}
				switch {
				case size > mostClipSize:
					return desktop.Clip{}, desktop.Errorf(desktop.LimitExceeded, "the clipboard holds more than %d MiB", mostClipSize>>20).
						WithHint("copy something smaller")
				case name == concealedType:
					clip.Concealed = true
				case data == 0:
					// Its owner promised this type and did not deliver.
				case name == fileType:
					files = append(files, pathURL(s, kit, string(s.Bytes(data)))+"\n"...)
				default:
					clip.Formats = append(clip.Formats, desktop.ClipFormat{Type: portableType(name, i), Data: s.Bytes(data)})
				}
			}
		}
		if files != nil {
			clip.Formats = append(clip.Formats, desktop.ClipFormat{Type: desktop.ClipFiles, Data: files})
		}
		return clip, nil
	})
}

func portableType(name string, item int) string {
	for portable, known := range clipTypes() {
		if known == name {
			name = portable
		}
	}
	if item > 0 {
		name += itemMark + strconv.Itoa(item)
	}
	return name
}

// pathURL resolves the file references that Finder copies, which hold no path.
func pathURL(s *native.Scope, kit *native.AppKit, link string) string {
	if strings.HasPrefix(link, "file:///.file/") {
		if path := s.Text(kit.URLPath(kit.URL(s.NewString(link)))); path != "" {
			return (&url.URL{Scheme: "file", Path: path}).String()
		}
	}
	return link
}

// itemsOf sorts a clip's formats into items, under their native names.
func itemsOf(clip desktop.Clip) [][]desktop.ClipFormat {
	var items [][]desktop.ClipFormat
	place := map[int]int{}
	add := func(item int, kind string, data []byte) {
		if _, known := place[item]; !known {
			place[item], items = len(items), append(items, nil)
		}
		items[place[item]] = append(items[place[item]], desktop.ClipFormat{Type: kind, Data: data})
	}
	for _, format := range clip.Formats {
		if format.Type == desktop.ClipFiles {
			for i, link := range strings.Fields(string(format.Data)) {
				add(i, fileType, []byte(link))
			}
			continue
		}
		kind, number, _ := strings.Cut(format.Type, itemMark)
		item, _ := strconv.Atoi(number)
		if known, ok := clipTypes()[kind]; ok {
			kind = known
		}
		add(item, kind, format.Data)
	}
	if clip.Concealed && len(items) > 0 {
		items[0] = append(items[0], desktop.ClipFormat{Type: concealedType})
	}
	return items
}

// WriteClip implements [desktop.Clipboard].
func (p pasteboard) WriteClip(ctx context.Context, clip desktop.Clip) (desktop.ClipOffer, error) {
	return withAppKit(ctx, p.frameworks, func(s *native.Scope, kit *native.AppKit) (desktop.ClipOffer, error) {
		// The items come first, so that a bad type leaves the clipboard alone.
		var items []native.Ref
		for _, formats := range itemsOf(clip) {
			item := s.Own(kit.NewItem())
			for _, format := range formats {
				if !kit.SetItemData(item, s.NewData(format.Data), s.NewString(format.Type)) {
					return nil, desktop.Errorf(desktop.InvalidArgument, "%s is not a clipboard type on macOS", desktop.Quote(format.Type)).
						WithHint("use a uniform type identifier, such as public.jpeg")
				}
			}
			items = append(items, item)
		}
		if err := s.Commit(); err != nil {
			return nil, err
		}
		board := kit.Pasteboard()
		count := kit.ClearContents(board)
		if len(items) > 0 && !kit.WriteObjects(board, s.NewArray(items...)) {
			return nil, desktop.Errorf(desktop.InteractionFailed, "the clipboard was cleared but did not take the new content").
				WithHint("try again").AfterSending()
		}
		return offer{p.frameworks, count}, nil
	})
}

// offer is content that was written at one change count.
type offer struct {
	frameworks *native.Frameworks
	count      int64
}

// Reads implements [desktop.ClipOffer]. macOS serves the reads itself.
func (offer) Reads() (int, bool) { return 0, false }

// Current implements [desktop.ClipOffer].
func (o offer) Current(ctx context.Context) (bool, error) {
	return withAppKit(ctx, o.frameworks, func(_ *native.Scope, kit *native.AppKit) (bool, error) {
		return kit.ChangeCount(kit.Pasteboard()) == o.count, nil
	})
}
