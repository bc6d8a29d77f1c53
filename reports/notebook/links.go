package notebook

import (
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// largestImage is in bytes. Every image is copied into the page.
const largestImage = 20 << 20

// Scripts do not run in an SVG that is shown as an image.
var imageTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".webp": "image/webp", ".svg": "image/svg+xml",
}

// address reads a link's destination. It reports false unless that is a web
// page, a mail address or a path on the page's own host.
func address(destination []byte) (*url.URL, bool) {
	written := string(util.URLEscape(destination, true))
	u, err := url.Parse(written)
	if err != nil {
		return nil, false
	}
	return u, u.Scheme == "https" || u.Scheme == "http" || u.Scheme == "mailto" || u.Scheme == "" && !strings.HasPrefix(written, "//")
}

// link opens or closes a link. One that is not safe leaves only its words.
func link(destination, title []byte, opening bool) template.HTML {
	switch u, ok := address(destination); {
	case !ok:
		return ""
	case opening:
		return render("link", map[string]string{"URL": u.String(), "Title": string(unescape(title))})
	}
	return "</a>"
}

func linkAround(destination []byte, words string) template.HTML {
	return link(destination, nil, true) + template.HTML(template.HTMLEscapeString(words)) + link(destination, nil, false)
}

func (d *document) autoLink(n *ast.AutoLink) template.HTML {
	destination := n.URL(d.source)
	if n.AutoLinkType == ast.AutoLinkEmail {
		destination = append([]byte("mailto:"), destination...)
	}
	return linkAround(destination, string(n.Label(d.source)))
}

// image copies a file into the page. One from anywhere else becomes a link,
// so that opening the page asks nothing of the network.
func (d *document) image(n *ast.Image) template.HTML {
	words := d.plainText(n)
	u, ok := address(n.Destination)
	if !ok || u.Scheme != "" {
		return linkAround(n.Destination, strings.TrimSuffix("Image: "+words, ": "))
	}
	data, err := d.readImage(path.Clean(u.Path))
	if err != nil {
		return d.inlineFailure(d.lineAt(max(n.Pos(), 0)), fmt.Errorf("image %s: %w", u.Path, err))
	}
	return render("image", map[string]any{"URL": data, "Words": words})
}

func (d *document) readImage(name string) (template.URL, error) {
	kind, known := imageTypes[strings.ToLower(path.Ext(name))]
	if !known {
		return "", errors.New("use a PNG, JPEG, GIF, WebP or SVG file")
	}
	notFound := errors.New("there is no such file inside the notebook's folder")
	if d.Images == nil {
		return "", notFound
	}
	switch info, err := fs.Stat(d.Images, name); {
	case err != nil || !info.Mode().IsRegular():
		return "", notFound
	case info.Size() > largestImage:
		return "", fmt.Errorf("make it smaller than %d MiB", largestImage>>20)
	}
	content, err := fs.ReadFile(d.Images, name)
	return dataURL(kind, content), err
}

func dataURL(kind string, content []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content))
}
