// Package frame is the one door to gota, which fails silently in several ways:
// it turns named integer types into NaN, reads the text "NaN" as missing, and
// hides errors in a frame that merely looks empty.
//
// A table is declared as a struct whose tagged fields are its columns:
//
//	type row struct {
//		Session string         `frame:"session"`
//		Edge    stats.Estimate `frame:"edge"`           // edge, edge_low, edge_high
//		Lead    float64        `frame:"lead_round,int"` // a whole number, or NaN
//		Sure    float64        `frame:"sure,bool"`      // 1, 0 or NaN
//	}
//
// A missing number is NaN and missing text is "". A nested struct adds its own
// tags to the outer one, and an embedded struct adds its columns as they are.
package frame

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

// A field is a struct field that holds a column.
type field struct {
	name  string
	index []int
	kind  reflect.Kind
	as    series.Type // for a float64 that stands for something else, or NaN
}

func fieldsOf(t reflect.Type, prefix string, path []int) []field {
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		tag, tagged := f.Tag.Lookup("frame")
		if !tagged && !f.Anonymous {
			continue
		}
		name, as, _ := strings.Cut(tag, ",")
		index := append(slices.Clone(path), i)
		if f.Type.Kind() == reflect.Struct {
			fields = append(fields, fieldsOf(f.Type, prefix+name, index)...)
		} else {
			fields = append(fields, field{prefix + name, index, f.Type.Kind(), series.Type(as)})
		}
	}
	return fields
}

// Of returns a frame with a row for each struct. With no rows it still has
// its columns.
func Of[T any](rows []T) dataframe.DataFrame {
	all := reflect.ValueOf(rows)
	var columns []series.Series
	for _, f := range fieldsOf(reflect.TypeFor[T](), "", nil) {
		switch {
		case f.kind == reflect.String:
			columns = append(columns, Text(f.name, gather(all, f, reflect.Value.String)))
		case f.kind == reflect.Bool:
			columns = append(columns, series.New(gather(all, f, reflect.Value.Bool), series.Bool, f.name))
		case f.as != "":
			columns = append(columns, series.New(gather(all, f, reflect.Value.Float), f.as, f.name))
		case f.kind == reflect.Float64:
			columns = append(columns, Float(f.name, gather(all, f, reflect.Value.Float)))
		default:
			columns = append(columns, Int(f.name, gather(all, f, func(v reflect.Value) int { return int(v.Int()) })))
		}
	}
	return New(columns...)
}

func gather[V any](rows reflect.Value, f field, get func(reflect.Value) V) []V {
	values := make([]V, rows.Len())
	for i := range values {
		values[i] = get(rows.Index(i).FieldByIndex(f.index))
	}
	return values
}

// Rows is the reverse of Of. The frame may have more columns than T.
func Rows[T any](df dataframe.DataFrame) []T {
	rows := make([]T, df.Nrow())
	if len(rows) == 0 {
		return nil
	}
	all := reflect.ValueOf(rows)
	for _, f := range fieldsOf(reflect.TypeFor[T](), "", nil) {
		column := Column(df, f.name)
		for i := range rows {
			switch v, e := all.Index(i).FieldByIndex(f.index), column.Elem(i); f.kind {
			case reflect.String:
				v.SetString(e.String())
			case reflect.Bool:
				v.SetBool(e.Float() == 1)
			case reflect.Float64:
				v.SetFloat(e.Float())
			default:
				v.SetInt(int64(e.Float()))
			}
		}
	}
	return rows
}

// New joins columns of equal length. Anything else is a bug, so it panics.
func New(columns ...series.Series) dataframe.DataFrame {
	return must(dataframe.New(columns...))
}

func must(df dataframe.DataFrame) dataframe.DataFrame {
	if df.Err != nil {
		panic(fmt.Sprintf("frame: %v", df.Err))
	}
	return df
}
