package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// packedAt is every file's time, so that one commit always gives the same bytes.
var packedAt = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// pack puts files in one folder, in the kind of archive that a system's users expect.
func pack(folder, system string, files []file) (name string, data []byte, err error) {
	var archive bytes.Buffer
	if system == "windows" {
		name, err = folder+".zip", writeZip(&archive, folder, files)
	} else {
		name, err = folder+".tar.gz", writeTar(&archive, folder, files)
	}
	return name, archive.Bytes(), err
}

func writeZip(archive *bytes.Buffer, folder string, files []file) error {
	w := zip.NewWriter(archive)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(f.mode)
		content, err := w.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := content.Write(f.data); err != nil {
			return err
		}
	}
	return w.Close()
}

func writeTar(archive *bytes.Buffer, folder string, files []file) error {
	compressed := gzip.NewWriter(archive)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: packedAt}); err != nil {
			return err
		}
		if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), compressed.Close())
}
