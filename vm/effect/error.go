package effect

import "errors"

// Code says why an effect failed, in the same words on every system.
type Code string

// The codes that Ruby has an Errno class of the same name for.
const (
	EPERM         Code = "EPERM"
	ENOENT        Code = "ENOENT"
	ESRCH         Code = "ESRCH"
	EINTR         Code = "EINTR"
	EIO           Code = "EIO"
	ENXIO         Code = "ENXIO"
	E2BIG         Code = "E2BIG"
	ENOEXEC       Code = "ENOEXEC"
	EBADF         Code = "EBADF"
	ECHILD        Code = "ECHILD"
	EAGAIN        Code = "EAGAIN"
	ENOMEM        Code = "ENOMEM"
	EACCES        Code = "EACCES"
	EBUSY         Code = "EBUSY"
	EEXIST        Code = "EEXIST"
	EXDEV         Code = "EXDEV"
	ENODEV        Code = "ENODEV"
	ENOTDIR       Code = "ENOTDIR"
	EISDIR        Code = "EISDIR"
	EINVAL        Code = "EINVAL"
	ENFILE        Code = "ENFILE"
	EMFILE        Code = "EMFILE"
	ENOTTY        Code = "ENOTTY"
	ETXTBSY       Code = "ETXTBSY"
	EFBIG         Code = "EFBIG"
	ENOSPC        Code = "ENOSPC"
	ESPIPE        Code = "ESPIPE"
	EROFS         Code = "EROFS"
	EMLINK        Code = "EMLINK"
	EPIPE         Code = "EPIPE"
	EDOM          Code = "EDOM"
	ERANGE        Code = "ERANGE"
	EDEADLK       Code = "EDEADLK"
	ENAMETOOLONG  Code = "ENAMETOOLONG"
	ENOSYS        Code = "ENOSYS"
	ENOTEMPTY     Code = "ENOTEMPTY"
	ELOOP         Code = "ELOOP"
	EILSEQ        Code = "EILSEQ"
	EPROTO        Code = "EPROTO"
	EOPNOTSUPP    Code = "EOPNOTSUPP"
	EADDRINUSE    Code = "EADDRINUSE"
	EADDRNOTAVAIL Code = "EADDRNOTAVAIL"
	ENETDOWN      Code = "ENETDOWN"
	ENETUNREACH   Code = "ENETUNREACH"
	ECONNABORTED  Code = "ECONNABORTED"
	ECONNRESET    Code = "ECONNRESET"
	ENOTCONN      Code = "ENOTCONN"
	ETIMEDOUT     Code = "ETIMEDOUT"
	ECONNREFUSED  Code = "ECONNREFUSED"
	EHOSTDOWN     Code = "EHOSTDOWN"
	EHOSTUNREACH  Code = "EHOSTUNREACH"
	EINPROGRESS   Code = "EINPROGRESS"
	ESTALE        Code = "ESTALE"
	EDQUOT        Code = "EDQUOT"
)

// The codes with no Errno class.
const (
	UnknownHost    Code = "UnknownHost"    // the name does not resolve
	PrivateAddress Code = "PrivateAddress" // the host's address is not public, and not granted
	OpenTimeout    Code = "OpenTimeout"    // no connection in time
	ReadTimeout    Code = "ReadTimeout"    // no answer in time
	TLSFailure     Code = "TLSFailure"     // the handshake or the certificate is bad
	BadResponse    Code = "BadResponse"    // the answer is not HTTP
	Dropped        Code = "Dropped"        // the server closed the connection too soon
	TooLarge       Code = "TooLarge"       // a response or a child's output passed its cap
	NoConfinement  Code = "NoConfinement"  // this system cannot confine a program, so it was not run
)

// Error is the failure of an effect.
type Error struct {
	Code Code `json:"code"`
	// Detail adds what the code does not say. A script may see it.
	Detail string `json:"detail,omitempty"`
}

func (e *Error) Error() string {
	_, text := e.Code.Errno()
	if e.Detail == "" {
		return text
	}
	return text + ": " + e.Detail
}

// CodeOf gives the code of err: none for nil, and EIO if it has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return EIO
}

// Errno gives the code's number and text. They are Linux's on every system, so
// that a script's output does not depend on its host. A code with no Errno
// class gives zero and its own name.
func (c Code) Errno() (number int, text string) {
	for _, e := range errnos {
		if e.code == c {
			return e.number, e.text
		}
	}
	return 0, string(c)
}

// Errnos lists the codes that have an Errno class.
func Errnos() []Code {
	codes := make([]Code, len(errnos))
	for i, e := range errnos {
		codes[i] = e.code
	}
	return codes
}

var errnos = [...]struct {
	code   Code
	number int
	text   string
}{
	{EPERM, 1, "Operation not permitted"},
	{ENOENT, 2, "No such file or directory"},
	{ESRCH, 3, "No such process"},
	{EINTR, 4, "Interrupted system call"},
	{EIO, 5, "Input/output error"},
	{ENXIO, 6, "No such device or address"},
	{E2BIG, 7, "Argument list too long"},
	{ENOEXEC, 8, "Exec format error"},
	{EBADF, 9, "Bad file descriptor"},
	{ECHILD, 10, "No child processes"},
	{EAGAIN, 11, "Resource temporarily unavailable"},
	{ENOMEM, 12, "Cannot allocate memory"},
	{EACCES, 13, "Permission denied"},
	{EBUSY, 16, "Device or resource busy"},
	{EEXIST, 17, "File exists"},
	{EXDEV, 18, "Invalid cross-device link"},
	{ENODEV, 19, "No such device"},
	{ENOTDIR, 20, "Not a directory"},
	{EISDIR, 21, "Is a directory"},
	{EINVAL, 22, "Invalid argument"},
	{ENFILE, 23, "Too many open files in system"},
	{EMFILE, 24, "Too many open files"},
	{ENOTTY, 25, "Inappropriate ioctl for device"},
	{ETXTBSY, 26, "Text file busy"},
	{EFBIG, 27, "File too large"},
	{ENOSPC, 28, "No space left on device"},
	{ESPIPE, 29, "Illegal seek"},
	{EROFS, 30, "Read-only file system"},
	{EMLINK, 31, "Too many links"},
	{EPIPE, 32, "Broken pipe"},
	{EDOM, 33, "Numerical argument out of domain"},
	{ERANGE, 34, "Numerical result out of range"},
	{EDEADLK, 35, "Resource deadlock avoided"},
	{ENAMETOOLONG, 36, "File name too long"},
	{ENOSYS, 38, "Function not implemented"},
	{ENOTEMPTY, 39, "Directory not empty"},
	{ELOOP, 40, "Too many levels of symbolic links"},
	{EILSEQ, 84, "Invalid or incomplete multibyte or wide character"},
	{EPROTO, 71, "Protocol error"},
	{EOPNOTSUPP, 95, "Operation not supported"},
	{EADDRINUSE, 98, "Address already in use"},
	{EADDRNOTAVAIL, 99, "Cannot assign requested address"},
	{ENETDOWN, 100, "Network is down"},
	{ENETUNREACH, 101, "Network is unreachable"},
	{ECONNABORTED, 103, "Software caused connection abort"},
	{ECONNRESET, 104, "Connection reset by peer"},
	{ENOTCONN, 107, "Transport endpoint is not connected"},
	{ETIMEDOUT, 110, "Connection timed out"},
	{ECONNREFUSED, 111, "Connection refused"},
	{EHOSTDOWN, 112, "Host is down"},
	{EHOSTUNREACH, 113, "No route to host"},
	{EINPROGRESS, 115, "Operation now in progress"},
	{ESTALE, 116, "Stale file handle"},
	{EDQUOT, 122, "Disk quota exceeded"},
}
