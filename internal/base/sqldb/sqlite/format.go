package sqlite

import (
	"regexp"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// formatter gives SQLite's own printf, on a connection where that is not replaced.
type formatter struct {
	conn    *Conn
	byCount map[int32]*Stmt // of arguments
	onZero  func()
}

// WatchFormats has onZero called whenever printf or format shows a NULL as the number 0. Their results stay the same.
func (c *Conn) WatchFormats(onZero func()) error {
	plain, err := Open()
	if err != nil {
		return err
	}
	c.formatter = &formatter{conn: plain, byCount: map[int32]*Stmt{}, onZero: onZero}

	const flags = lib.SQLITE_UTF8 | lib.SQLITE_DETERMINISTIC
	for _, function := range []string{"printf", "format"} {
		name, free := c.cString(function)
		code := lib.Xsqlite3_create_function_v2(c.tls, c.handle, name, -1, flags, 0, pointerTo(callFormat), 0, 0, 0)
		free()
		if err := c.check(code); err != nil {
			return err
		}
	}
	return nil
}

func (f *formatter) close() {
	for _, s := range f.byCount {
		s.Close()
	}
	f.conn.Close()
}

func callFormat(tls *libc.TLS, context uintptr, count int32, values uintptr) {
	c := call{Conn: connOf(tls), context: context}
	arguments := make([]uintptr, count)
	for i := range arguments {
		arguments[i] = libc.AtomicLoadPUintptr(values + uintptr(i*pointerSize))
	}
	c.fail(c.format(arguments))
}

func (c call) format(arguments []uintptr) error {
	f := c.formatter
	s, err := f.statement(int32(len(arguments)))
	if err != nil {
		return err
	}
	defer lib.Xsqlite3_reset(f.conn.tls, s.handle)

	for i, value := range arguments {
		if err := f.conn.check(lib.Xsqlite3_bind_value(f.conn.tls, s.handle, int32(i+1), value)); err != nil {
			return err
		}
		if i > 0 && lib.Xsqlite3_value_type(c.tls, value) == lib.SQLITE_NULL {
			pattern := libc.GoString(lib.Xsqlite3_value_text(c.tls, arguments[0]))
			if showsNumber(pattern, i) {
				f.onZero()
			}
		}
	}

	if _, err := s.Step(); err != nil {
		return err
	}
	lib.Xsqlite3_result_value(c.tls, c.context, lib.Xsqlite3_column_value(f.conn.tls, s.handle, 0))
	return nil
}

func (f *formatter) statement(count int32) (*Stmt, error) {
	if s := f.byCount[count]; s != nil {
		return s, nil
	}

	parameters := strings.TrimSuffix(strings.Repeat("?,", int(count)), ",")
	s, _, err := f.conn.Prepare("SELECT format(" + parameters + ")")
	f.byCount[count] = s
	return s, err
}

var conversion = regexp.MustCompile(`%[-+ #!,.*\dl]*[a-zA-Z%]`)

// showsNumber reports whether a pattern shows one of its arguments, counted from 1, as a number.
func showsNumber(pattern string, argument int) bool {
	taken := 0
	for _, c := range conversion.FindAllString(pattern, -1) {
		letter := c[len(c)-1:]
		if letter == "%" || letter == "n" {
			continue
		}

		taken += 1 + strings.Count(c, "*") // a star takes a width or a precision
		if taken == argument {
			return strings.ContainsAny(letter, "diufeEgGxXo")
		}
	}
	return false
}
