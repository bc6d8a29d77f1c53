package study

import (
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Links returns the addresses to give to participants, each ending in a slash.
// A server on every interface has one for each network that it is on.
func Links(listening net.Addr, public *url.URL) []string {
	if public != nil {
		return []string{public.Scheme + "://" + public.Host + strings.TrimSuffix(public.EscapedPath(), "/") + "/"}
	}
	tcp, ok := listening.(*net.TCPAddr)
	if !ok || !tcp.IP.IsUnspecified() {
		return []string{"http://" + listening.String() + "/"}
	}
	link := func(host string) string { return "http://" + net.JoinHostPort(host, strconv.Itoa(tcp.Port)) + "/" }
	var links []string
	own, _ := net.InterfaceAddrs() // without them, localhost still works
	for _, addr := range own {
		if network, ok := addr.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			links = append(links, link(network.IP.String()))
		}
	}
	if len(links) == 0 {
		return []string{link("localhost")}
	}
	return links
}
