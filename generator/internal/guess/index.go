package guess

// A Thread-Index is the bytes of its conversation, and some more for each reply
// down to the message (MS-OXOMSG 2.2.1.3).
const (
	indexStart = 22
	indexStep  = 5
)

// followIndexes enters the parents that Thread-Index names. Where the parent is
// missing, or came from a mailer that writes no index, it enters the nearest
// ancestor that has one instead.
func followIndexes(mails []candidate, parents, ancestors map[string]string) {
	byIndex := map[string]candidate{}
	for _, m := range mails {
		if _, taken := byIndex[m.ThreadIndex]; !taken && m.ThreadIndex != "" {
			byIndex[m.ThreadIndex] = m
		}
	}
	for _, m := range mails {
		if !m.unplaced {
			continue
		}
		into := parents
		for end := len(m.ThreadIndex) - indexStep; end >= indexStart; end, into = end-indexStep, ancestors {
			if above, held := byIndex[m.ThreadIndex[:end]]; held {
				// People start a new topic by replying and changing the subject.
				if into[m.ID] == "" && (m.Gist.IsReply || m.Gist.Hash == above.Gist.Hash) {
					into[m.ID] = above.ID
				}
				break
			}
		}
	}
}
