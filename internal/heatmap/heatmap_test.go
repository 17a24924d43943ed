package heatmap

import (
	"image/color"
	"testing"
)

func TestRowsAreSendersAndMoreIsDarker(t *testing.T) {
	picture := Draw([]Panel{{"", [][]int64{{0, 0}, {0, 0}}}, {"", [][]int64{{0, 1, 0}, {0, 0, 1e9}, {5e8, 0, 0}}}})
	grey := func(from, to int) uint8 {
		return color.GrayModel.Convert(picture.At(panelSize+margin+to*side/3+2, margin+from*side/3+2)).(color.Gray).Y
	}
	if none, least, half, most := grey(1, 0), grey(0, 1), grey(2, 0), grey(1, 2); none != 255 || least > 230 || half >= least || most >= half {
		t.Errorf("the cells have brightness %d, %d, %d and %d, want white and then ever darker", none, least, half, most)
	}
}
