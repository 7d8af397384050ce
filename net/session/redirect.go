package session

// RedirectedReason is the Reason of a connection that has ended with a redirect.
const RedirectedReason = "The player has gone to another room"

// SetRedirect has a later Close send this text, of up to 1,000 bytes, in place of its reason. The peer finds it in
// CloseError.Redirect. A redirect has a code of its own, so no reason that a game gives can be taken for one.
func (c *Conn) SetRedirect(text string) { c.redirect = text }
