package capture

import (
	"strconv"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

const (
	// maxCoordinate keeps sums of coordinates far from overflow.
	maxCoordinate = 1 << 20
	minMaxSize    = 16
)

// Options are the arguments that shape an image.
type Options struct {
	Engine      string `json:"capture_engine,omitempty" enum:"auto,modern,sckit,classic,cg" help:"how pixels are read (default auto: modern, then classic)"`
	Format      string `json:"format,omitempty" enum:"png,jpg,jpeg" help:"image format (default png)"`
	Retina      bool   `json:"retina,omitempty" help:"keep the display's native resolution (default one pixel per point)"`
	MaxSize     int    `json:"max_size,omitempty" help:"shrink the image until its longer edge is at most this many pixels"`
	ROI         string `json:"roi,omitempty" help:"crop to x,y,width,height, in points from the window's top left"`
	Region      string `json:"region,omitempty" help:"capture the screen area x,y,width,height"`
	ScreenIndex *int   `json:"screen_index,omitempty" help:"capture this display, from 0 (default the primary one)"`
}

// Validate refuses options that are malformed or contradict each other.
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// plan is Options, checked and parsed.
type plan struct {
	// engines are tried in order.
	engines     []desktop.Engine
	jpeg        bool
	roi, region desktop.Rect
}

func (o Options) parse() (plan, error) {
	var p plan
	switch o.Engine {
	case "", "auto":
		p.engines = []desktop.Engine{desktop.Modern, desktop.Classic}
	case "modern", "sckit":
		p.engines = []desktop.Engine{desktop.Modern}
	case "classic", "cg":
		p.engines = []desktop.Engine{desktop.Classic}
	default:
		return p, desktop.Errorf(desktop.InvalidArgument, "unknown capture engine %s", desktop.Quote(o.Engine)).
			WithHint("use auto, modern or classic")
	}
	p.jpeg = o.Format == "jpg" || o.Format == "jpeg"
	switch {
	case !p.jpeg && o.Format != "" && o.Format != "png":
		return p, desktop.Errorf(desktop.InvalidArgument, "unknown image format %s", desktop.Quote(o.Format)).
			WithHint("use png or jpg")
	case o.MaxSize != 0 && o.MaxSize < minMaxSize:
		return p, desktop.Errorf(desktop.InvalidArgument, "--max-size %d is too small", o.MaxSize).
			WithHint("give at least %d pixels, or leave it out for the full size", minMaxSize)
	case o.ScreenIndex != nil && *o.ScreenIndex < 0:
		return p, desktop.Errorf(desktop.InvalidArgument, "--screen-index %d is negative", *o.ScreenIndex).
			WithHint("run `deskhand screen list` for the displays")
	case o.Region != "" && o.ScreenIndex != nil, o.ROI != "" && (o.Region != "" || o.ScreenIndex != nil):
		return p, desktop.Errorf(desktop.InvalidArgument, "--roi, --region and --screen-index exclude each other").
			WithHint("use --roi for part of a window, --region for part of the screen, or --screen-index for a display")
	}
	var err error
	if p.roi, err = parseRect("--roi", o.ROI); err != nil {
		return p, err
	}
	p.region, err = parseRect("--region", o.Region)
	return p, err
}

// parseRect reads "x,y,width,height". No text gives the zero Rect.
func parseRect(flag, text string) (desktop.Rect, error) {
	if text == "" {
		return desktop.Rect{}, nil
	}
	malformed := desktop.Errorf(desktop.InvalidArgument, "%s %s is not a rectangle", flag, desktop.Quote(text)).
		WithHint("give x,y,width,height as whole numbers with a positive size, such as 0,0,400,300")
	var n [4]int
	fields := strings.SplitN(text, ",", len(n))
	for i, field := range fields {
		value, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || value < -maxCoordinate || value > maxCoordinate {
			return desktop.Rect{}, malformed
		}
		n[i] = value
	}
	rect := desktop.Rect{X: n[0], Y: n[1], Width: n[2], Height: n[3]}
	if rect.Empty() {
		return desktop.Rect{}, malformed
	}
	return rect, nil
}
