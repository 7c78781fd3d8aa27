//! A small, sound file of each format that Throng reads with a parser of its own.

use crate::support::fixture;

const WKT: &str = "GEOMETRYCOLLECTION (\nMULTIPOLYGON (((0 0, 9 0, 9 6, 0 6, 0 0),\n(2 2, 3.5 2, 3.5 3, 2 2))),\n\
    POLYGON Z ((9 2 0, 1.2e1 2 0, 12 4 0, 9 4 0, 9 2 0)))\n";
pub const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n@@....\n.T.G..\n..S.W.\n......\n";
const PEDPY: &str = "# framerate: 10\n# id frame x/m y/m z/m\n1 0 1.0 2.0 0\n2 0 4.0 2.5 0\n1 1 1.1 2.0 0\n\
    2 1 3.9 2.5 0\n1 2 1.2 2.1 0\n2 2 3.8 2.5 0\n1 3 1.3 2.1 0\n";
const TABLE: &str =
    "id,time,x [cm],y [cm]\n7,0.0,100,200\n8,0.0,400,250\n7,0.5,150,200\n8,0.5,350,250\n7,1.0,200,210\n";
/// Codes and values, by turns.
const DRAWING: &str = "0 SECTION 2 HEADER 9 $INSUNITS 70 6 0 ENDSEC \
    0 SECTION 2 BLOCKS 0 BLOCK 2 post 10 0 20 0 0 CIRCLE 8 0 10 0 20 0 40 0.4 0 ENDBLK 0 ENDSEC 0 SECTION 2 ENTITIES \
    0 LWPOLYLINE 8 jps-walkablearea 70 1 10 0 20 0 10 20 20 0 42 0.3 10 20 20 10 10 0 20 10 \
    0 INSERT 8 jps-obstacles 2 post 10 3 20 8 41 1.5 42 1.5 50 30 70 2 71 1 44 3 45 0 \
    0 ELLIPSE 8 jps-obstacles 10 15 20 5 11 0 21 1 40 0.5 \
    0 ARC 8 jps-obstacles 10 10 20 5 40 1 50 270 51 90 0 LINE 8 jps-obstacles 10 10 20 4 11 10 21 6 \
    0 HATCH 8 jps-obstacles 92 2 72 0 73 1 10 1 20 1 10 3 20 1 10 3 20 3 75 0 \
    0 SPLINE 8 jps-obstacles 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 6 20 1 10 7 20 4 10 8 20 1 \
    0 LINE 8 jps-obstacles 10 6 20 1 11 8 21 1 0 ENDSEC 0 EOF";

/// Those that people type or save as text, by name.
pub fn texts() -> [(&'static str, String); 7] {
    let text = |name| String::from_utf8(fixture(name)).unwrap();
    [
        ("a.toml", text("drill.toml")),
        ("a.wkt", WKT.into()),
        ("a.map", MAP.into()),
        ("a.dxf", DRAWING.split_whitespace().map(|word| format!("{word}\n")).collect()),
        ("a.xml", text("hall.xml")),
        ("a.txt", PEDPY.into()),
        ("a.csv", TABLE.into()),
    ]
}

pub fn binary_drawing() -> Vec<u8> {
    let mut bytes = b"AutoCAD Binary DXF\r\n\x1a\0".to_vec();
    for &[code, value] in Vec::from_iter(DRAWING.split_whitespace()).as_chunks().0 {
        let code: i16 = code.parse().unwrap();
        bytes.extend(code.to_le_bytes());
        match code {
            10..=59 => bytes.extend(value.parse::<f64>().unwrap().to_le_bytes()),
            60..=79 => bytes.extend(value.parse::<i16>().unwrap().to_le_bytes()),
            90..=99 => bytes.extend(value.parse::<i32>().unwrap().to_le_bytes()),
            _ => bytes.extend(value.bytes().chain([0])),
        }
    }
    bytes
}
