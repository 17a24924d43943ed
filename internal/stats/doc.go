// Package stats measures what a rank's plans do.
//
// A rank has a [Meter] once anything on it is measured. Each plan has an [Account], and each call a [Call], which
// is added to the account, and to the total of that name, when it ends. At any moment the rank's time goes to one
// phase of one call, or to nothing: a [Span] redirects it, and puts it back at its end. So no time is counted twice.
// Plans and calls that are made within a span belong to that span's call, which is how a pattern built on others gets one account.
//
// What is not measured has a nil Account, a nil Call and a zero Span, whose methods do nothing.
package stats
