package header

// A Kind is a field that decoding a message depends on.
type Kind uint8

// The kinds, named after their fields.
const (
	Other Kind = iota
	Received
	From
	To
	Cc
	ReplyTo
	FollowupTo // Mail-Followup-To
	Subject
	Date
	MessageID
	InReplyTo
	References
	OriginalMessageID // X-Microsoft-Original-Message-ID and the like: the ID before a server replaced it
	ThreadIndex
	ContentType
	ContentTransferEncoding
	ContentDisposition
	ContentID
	ContentDescription
	ListID
	ListPost
	MailingList    // also X-Mailing-List and X-BeenThere
	OriginalFrom   // X-Original-From: the author, before a list rewrote From
	OriginalSender // X-Original-Sender and X-MailFrom: the same, as a bare address
	NoArchive      // X-No-Archive
	Archive        // also X-Archive
	Kinds          // their number
)

// A NameBuffer is room for a field name in lower case.
type NameBuffer [64]byte

// Lower returns name in lower case, cut to the size of b and stored in it.
func (b *NameBuffer) Lower(name []byte) []byte {
	lower := b[:copy(b[:], name)]
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return lower
}

// Kind returns the field's kind.
func (f Field) Kind() Kind {
	var buffer NameBuffer
	return KindOf(buffer.Lower(f.Name()))
}

// KindOf returns the kind of the field with the given lower-case name.
func KindOf(name []byte) Kind {
	switch string(name) {
	case "received":
		return Received
	case "from":
		return From
	case "to":
		return To
	case "cc":
		return Cc
	case "reply-to":
		return ReplyTo
	case "mail-followup-to":
		return FollowupTo
	case "subject":
		return Subject
	case "date":
		return Date
	case "message-id":
		return MessageID
	case "in-reply-to":
		return InReplyTo
	case "references":
		return References
	case "x-microsoft-original-message-id", "x-google-original-message-id", "x-original-message-id":
		return OriginalMessageID
	case "thread-index":
		return ThreadIndex
	case "content-type":
		return ContentType
	case "content-transfer-encoding":
		return ContentTransferEncoding
	case "content-disposition":
		return ContentDisposition
	case "content-id":
		return ContentID
	case "content-description":
		return ContentDescription
	case "list-id":
		return ListID
	case "list-post":
		return ListPost
	case "mailing-list", "x-mailing-list", "x-beenthere":
		return MailingList
	case "x-original-from":
		return OriginalFrom
	case "x-original-sender", "x-mailfrom":
		return OriginalSender
	case "x-no-archive":
		return NoArchive
	case "archive", "x-archive":
		return Archive
	}
	return Other
}
