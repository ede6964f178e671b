"""Every format and layout of one table gives the same result."""

import gzip
import json
import math
import zipfile

import pandas
import pytest
from conftest import ROOT, finish, refusal
from prices import advised, held, holding, inspected, stock, total_return

TRUE = stock(times=pandas.date_range("2023-02-27 09:00", periods=200, freq="h"))
FLAT = TRUE.reset_index()
MILLISECONDS = FLAT["Date"].astype("int64") // 10**6


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)


def with_notes(path):
    with pandas.ExcelWriter(path, engine="openpyxl") as book:
        pandas.DataFrame({"About": ["Prices"]}).to_excel(book, sheet_name="Notes")
        TRUE.rename_axis(None).to_excel(book, sheet_name="Data", startrow=3, startcol=1)


def as_json(document):
    return lambda path: path.write_text(json.dumps(document))


CANDLES = FLAT.assign(Date=MILLISECONDS).astype(object).to_numpy().tolist()
WRITERS = {
    "parquet": TRUE.to_parquet,
    "parquet of floats": TRUE.astype("float32").to_parquet,
    "parquet with a zone": TRUE.tz_localize("Asia/Tokyo").to_parquet,
    "parquet of epochs": FLAT.assign(Date=MILLISECONDS).to_parquet,
    "feather": FLAT.to_feather,
    "workbook": lambda path: TRUE.to_excel(path, engine="openpyxl"),
    "workbook with notes": with_notes,
    "zip": lambda path: zipped(
        path, {"a/p.csv": TRUE.to_csv(), "__MACOSX/._p": "", "README": "Hi"}
    ),
    "candles": as_json(CANDLES),
    "candles with a gap": as_json([*CANDLES, [CANDLES[-1][0] + 3600_000, *[math.nan] * 5]]),
    "gzipped candles": lambda path: path.write_bytes(gzip.compress(json.dumps(CANDLES).encode())),
    "wrapped candles": as_json({"code": 0, "result": {"last": 1, "list": CANDLES}}),
    "columns": as_json(dict(zip("tohlcv", zip(*CANDLES, strict=True), strict=True), s="ok")),
    "records": lambda path: FLAT.to_json(path, orient="records"),
    "lines": lambda path: FLAT.to_json(path, orient="records", lines=True, date_format="iso"),
    "pandas": TRUE.to_json,
    "pandas with a range index": FLAT.to_json,
    "pandas by index": lambda path: TRUE.to_json(path, orient="index"),
    "pandas split": lambda path: TRUE.to_json(path, orient="split"),
    "a zone's name": lambda path: TRUE.to_csv(path, date_format="%Y%m%d %H:%M:%S US/Eastern"),
    "one name for date and time": lambda path: path.write_text(TRUE.to_csv().replace(" ", ",")),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_reads_as_its_csv_does(save, tmp_path, name):
    WRITERS[name](tmp_path / "other.xlsx")  # The contents tell the format, and not the name.
    clean, other = holding(save(TRUE)), holding(tmp_path / "other.xlsx")
    assert other["test"] == clean["test"]


@pytest.mark.parametrize("name", ["parquet", "feather", "workbook", "zip", "candles"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    path = tmp_path / "cut.xlsx"
    WRITERS[name](path)
    path.write_bytes(path.read_bytes()[:-700])
    assert "cut.xlsx" in refusal("inspect", path)


def test_a_second_table_is_never_passed_over(tmp_path):
    zipped(tmp_path / "two.zip", {"a b.csv": TRUE.to_csv(), "c.csv": stock().to_csv()})
    setting = advised(refusal("inspect", tmp_path / "two.zip"))
    assert total_return(tmp_path / "two.zip", settings=[setting]) == pytest.approx(held(TRUE))


@pytest.mark.parametrize(("size", "layout"), [("B", "%y%m%d"), ("B", "%d%m%y"), ("MS", "%Y%m")])
def test_dates_of_six_digits(save, size, layout):
    frame = stock(times=pandas.date_range("1999-06-01", periods=300, freq=size))
    (series,) = inspected(save(frame, date_format=layout))["series"]
    assert (series["first"], series["last"]) == tuple(frame.index[[0, -1]].strftime("%FT%T"))


@pytest.mark.parametrize(
    "pattern", ["{ticker} {name}", "{ticker}_{name}.{copy}", "{name}_{ticker}", "{ticker} - {name}"]
)
def test_no_ticker_in_a_columns_name_is_dropped(save, pattern):
    tickers = ["MA", "LOW", "BRK.B", "btc-usd", "7203.T", "C", "OPEN"]
    frames = [stock(seed) for seed in range(len(tickers))]
    table = pandas.DataFrame(
        {
            pattern.format(ticker=ticker, name=name, copy=copy): frame[name]
            for copy, (ticker, frame) in enumerate(zip(tickers, frames, strict=True), start=1)
            for name in frame
        }
    )
    summary = holding(save(table))
    assert [each["symbol"] for each in summary["symbols"]] == sorted(tickers)
    expected = sum(map(held, frames)) / len(frames)
    assert summary["test"]["strategy"]["total_return"] == pytest.approx(expected)


def test_closes_that_lost_their_tickers_are_refused(save):
    table = pandas.DataFrame({"Close": stock(1)["Close"], "Close.1": stock(2)["Close"]})
    assert "close=*" in refusal("inspect", save(table))


CASES = ROOT.parent / "shared" / "data" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text()) if CASES.exists() else {}


@pytest.mark.skipif(not EXPECTED, reason="needs the files in ../shared/data/cases")
def test_the_faults_that_users_of_other_tools_reported():
    for name, case in EXPECTED.items():
        if "buy_and_hold" not in case and "profit" not in case:
            continue
        settings = [f"{key}={value}" for key, value in case.get("settings", {}).items()]
        first = finish(["inspect", CASES / name], settings, None)
        if first.returncode != 0:
            assert case["or_refused_naming"] in first.stderr, name
            settings.append(advised(first.stderr))
        summary = holding(CASES / name, settings=settings)
        expected = case.get("buy_and_hold", case.get("profit", 0) / 1e6)
        found = summary["test"]["strategy"]["total_return"]
        assert 1 + found == pytest.approx(1 + expected, rel=0.005), name
        assert summary["data"]["symbols"] == case["symbols"], name
        assert summary["data"]["bars"] == case.get("bars", summary["data"]["bars"]), name
