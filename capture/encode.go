package capture

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"image/jpeg"
	"slices"

	"github.com/deskhand/deskhand/desktop"
)

const (
	jpegQuality = 85
	// The encodings kept for reuse are bounded in number and in bytes.
	reusableEncodings = 8
	reusableBytes     = 8 << 20
)

// encoding is everything that follows from a scene's pixels and the options.
type encoding struct {
	recipe recipe
	file   []byte
	sha256 string
	kept   *archive
}

type recipe struct {
	pixels uint64
	crop   image.Rectangle
	// points is the size of the crop on screen, and size that of the file.
	points, size image.Point
	jpeg         bool
}

func (s *Service) encode(sc *scene, shown view, size image.Point, asJPEG, fresh bool) (*encoding, error) {
	wanted := recipe{sc.hash, sc.toPixels(shown.bounds), image.Pt(shown.bounds.Width, shown.bounds.Height), size, asJPEG}
	if old := s.takeEncoding(wanted); old != nil && !fresh {
		s.keepEncoding(old)
		return old, nil
	}
	inPoints := shown.raster
	if wanted.points != shown.size() {
		inPoints = shown.resized(wanted.points)
		defer inPoints.release()
	}
	delivered := shown.raster
	switch size {
	case shown.size():
	case wanted.points:
		delivered = inPoints
	default:
		delivered = shown.resized(size)
		defer delivered.release()
	}
	file, err := encodeFile(delivered, asJPEG)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(file)
	made := &encoding{wanted, file, hex.EncodeToString(sum[:]), &archive{png: file}}
	if asJPEG || size != wanted.points {
		made.kept = newArchive(inPoints)
	}
	s.keepEncoding(made)
	return made, nil
}

func encodeFile(r raster, asJPEG bool) ([]byte, error) {
	if !asJPEG {
		return encodePNG(r), nil
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, r.rgba(), &jpeg.Options{Quality: jpegQuality}); err != nil {
		return nil, desktop.Errorf(desktop.CaptureFailed, "encode the JPEG: %w", err).WithHint("use --format png or a smaller --max-size")
	}
	return file.Bytes(), nil
}

// takeEncoding removes and returns the kept encoding for a recipe, if any.
func (s *Service) takeEncoding(wanted recipe) *encoding {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, e := range s.encodings {
		if e.recipe == wanted {
			s.encodings = slices.Delete(s.encodings, i, i+1)
			return e
		}
	}
	return nil
}

func (s *Service) keepEncoding(e *encoding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.encodings = append(s.encodings, e)
	held := 0
	for i, kept := range slices.Backward(s.encodings) {
		held += len(kept.file) + kept.kept.size()
		if held > reusableBytes || len(s.encodings)-i > reusableEncodings {
			s.encodings = slices.Delete(s.encodings, 0, i+1)
			return
		}
	}
}
