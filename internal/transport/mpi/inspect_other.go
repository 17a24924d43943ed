//go:build !linux || !(amd64 || arm64) || nompi

package mpi

// Inspect returns Join's refusal.
func (l Launcher) Inspect() (path, version string, err error) {
	_, err = l.Join()
	return "", "", err
}
