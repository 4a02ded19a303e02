package message

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"
)

func attached(name, data string) string {
	return "Content-Type: application/octet-stream; name=" + name + "\n" + asBase64 + b64(data)
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // a Buffer never fails
	_ = w.Close()
	return out.String()
}

// winmail is a TNEF stream with a plain body, and a file for each name and content.
func winmail(body string, files ...string) string {
	attribute := func(level byte, id uint32, value string) string {
		head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{level}, id), uint32(len(value)))
		return string(head) + value + "\x00\x00"
	}
	stream := "\x78\x9f\x3e\x22\x00\x00" + attribute(1, 0x800C, body)
	for file := range slices.Chunk(files, 2) {
		stream += attribute(2, 0x9002, "") + attribute(2, 0x8010, file[0]) + attribute(2, 0x800F, file[1])
	}
	return stream
}

const (
	uuCat     = "begin 644 a cat.txt\n#0V%T\n`\nend\n"
	opaque    = ":application/octet-stream"
	rtfBody   = `{\rtf1 Free.}`
	event     = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nLOCATION:Shed\nDESCRIPTION:Come.\nEND:VEVENT\nEND:VCALENDAR\n"
	asInvite  = "Content-Type: text/calendar\n\n"
	asPicture = "Content-Type: image/png\nContent-ID: <p>\n"
)

// These are tested and fuzzed with the other bodies.
func init() {
	maps.Copy(bodies, map[string]bodyCase{
		"uuencoded":          {raw: mixed("\na\n"+uuCat+"b\n"+uuCat, picture), text: "a\nb\n", files: "crack.png:image/png a cat.txt:text/plain=Cat a cat.txt:text/plain=Cat"},
		"uuencoded, flowed":  {raw: asFlowed + "a \nb\nbegin 600 c\n#0V%T\n \nend", text: "a b\n", files: "c" + opaque + "=Cat"},
		"uuencoded base64":   {raw: "\nbegin-base64 644 c\nQ2F0\n====\n", files: "c" + opaque + "=Cat"},
		"uuencoded, quoted":  {raw: "\n> begin 644 c\n> #0V%T\n> `\n> end\nend\n", text: "> begin 644 c\n> #0V%T\n> `\n> end\nend\n"},
		"uuencoded, damaged": {raw: "\nbegin 644 c\n#0V%T\n[snip]\nend\n", text: "begin 644 c\n#0V%T\n[snip]\nend\n"},
		"not uuencoded":      {raw: "\nbegin 100 times\n  x := 1\nend\n", text: "begin 100 times\n  x := 1\nend\n"},

		"winmail.dat": {
			raw:  mixed("\na", attached("winmail.dat", winmail("b", "c.txt", "d")), picture),
			text: "a\n", files: "winmail.dat" + opaque + " crack.png:image/png c.txt:text/plain=d",
		},
		"text in winmail.dat": {raw: mixed(attached("w", winmail("b")), "\n"+mailmanFooter), text: "b\n\n" + mailmanFooter, files: "w" + opaque},
		"mail in winmail.dat": {
			raw: attached("w", winmail("", "Fwd", winmail("b", "c.txt", "d"))), files: "w" + opaque + " c.txt:text/plain=d Fwd.txt:text/plain=b\n",
		},
		"winmail.dat cut short": {
			raw: attached("w", strings.TrimSuffix(winmail("", "c.txt", "d", "e", "fgh"), "h\x00\x00")), files: "w" + opaque + " c.txt:text/plain=d", problems: damagedFile,
		},
		"RTF body":     {raw: "Content-Type: text/rtf\n\n" + rtfBody, text: "Free.\n", files: ":text/rtf=" + rtfBody},
		"RTF document": {raw: attached("plan.rtf", rtfBody), files: "plan.rtf" + opaque + "=" + rtfBody},
		"RTF and text": {raw: mixed("\na", attached("rtf-body.rtf", rtfBody)), text: "a\n", files: "rtf-body.rtf" + opaque + "=" + rtfBody},

		"zipped patch":   {raw: mixed(attached("a.diff.gz", zipped(hunk)), picture), files: "a.diff.gz" + opaque + " crack.png:image/png a.diff:text/x-patch=" + hunk},
		"zipped log":     {raw: attached("a.log.gz", zipped(hunk)), files: "a.log.gz" + opaque},
		"zipped, broken": {raw: attached("a.diff.gz", zipped(hunk)[:30]), files: "a.diff.gz" + opaque, problems: damagedFile},
		"zip bomb":       {raw: attached("a.diff.gz", zipped(strings.Repeat("a", 1<<20))), files: "a.diff.gz" + opaque, problems: tooLargeToUnpack},

		"invitation": {
			raw: mixed(multipart("alternative", "\na", asInvite+event), picture), text: "Where: Shed\n\na\n", files: "crack.png:image/png :text/calendar=" + event,
		},
		"invitation twice": {
			raw:  mixed(multipart("alternative", "\na", asInvite+event), attached("i.ics", strings.ReplaceAll(event, "\n", "\r\n"))),
			text: "Where: Shed\n\na\n", files: "i.ics" + opaque + "=" + event,
		},
		"invitation as a file": {raw: attached("i.ics", event), text: "Where: Shed\n\nCome.\n", files: "i.ics" + opaque + "=" + event},
		"broken invitation":    {raw: asInvite + "BEGIN:VCALENDAR\nBEGIN:", files: ":text/calendar=BEGIN:VCALENDAR\nBEGIN:"},

		"described image": {
			raw:  multipart("related", asHTML+"<img src=cid:p> <img src=cid:p alt=a>", asPicture+"Content-Description: =?latin1?q?=A3?=\n\n\x00"),
			text: "[£] [a]\n", files: ":image/png",
		},
		"file with a footer": {raw: picture + mailmanFooter, files: "crack.png:image/png"},
		"file with a note":   {raw: picture + "[cut here]\n", files: "crack.png:image/png", problems: damagedBase64},
		"about HTML":         {raw: multipart("alternative", "\nMy *viewer* lacks HTML.", asHTML+"My <b>viewer</b> lacks HTML."), text: "My *viewer* lacks HTML.\n"},
	})
}

func TestInvitationIsTheSameMessageWithoutItsCalendar(t *testing.T) {
	if parse(multipart("alternative", "\na", asInvite+event)).Digest() != parse("\na").Digest() {
		t.Error("a copy that a list filtered would be shown as another message")
	}
}
