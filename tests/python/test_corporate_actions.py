"""Splits and dividends count once, however a vendor lists them."""

import numpy
import pandas
import pytest
from conftest import refusal
from prices import PRICES, advised, held, holding, scaled, stock, total_return, with_raw_split

SPLIT, RATIO = 150, 3


@pytest.fixture(params=[1, 2, 3])
def company(request):
    """The total-return prices, the quoted ones, the events, and the factor between the two."""
    true = stock(request.param, 750)
    split = pandas.Series(1.0, true.index)
    split.iloc[SPLIT] = RATIO
    paid = pandas.Series(0.0, true.index)
    paid.iloc[40::63] = 0.006
    factor = (split * (1 + paid)).cumprod()
    raw = true.assign(**{name: true[name] / factor for name in PRICES})
    return true, raw, split, paid * raw["Close"], factor


def layouts(true, raw, split, dividend, factor):
    split_only = split.cumprod()
    return {
        "raw": raw.assign(dividend=dividend, split=split),
        "ratios as text": raw.assign(divCash=dividend, split=split.map({1: "", RATIO: "3:1"})),
        "old shares for new": raw.assign(dividend=dividend, split=1 / split),
        "factor": raw.assign(adj_factor=factor),
        "factor and its dividends": raw.assign(adj_factor=factor, dividend=dividend),
        "divisor": raw.assign(ajexdi=RATIO / split_only, divd=dividend),
        "adjusted close too": raw.assign(adj_close=true["Close"], dividend=dividend, split=split),
        "zipline": raw.assign(
            **{name: raw[name] * split_only for name in PRICES},
            dividend=dividend * split_only,
            split=split,
        ),
        "yfinance": true.assign(
            Dividends=dividend * factor, **{"Stock Splits": split.replace(1, 0)}
        ),
        "qlib": true.assign(factor=factor),
    }


def test_every_layout_gives_the_total_return(company, save):
    for name, frame in layouts(*company).items():
        assert total_return(save(frame)) == pytest.approx(held(company[0]), abs=1e-6), name


def test_the_run_says_what_was_applied(company, save):
    found = layouts(*company)
    applied = holding(save(found["zipline"]))["data"]["applied"]
    assert applied[0].startswith("dividends applied: 12, from 2019-02-27")
    assert applied[1] == "splits that the prices include already: 1, on 2019-07-31"


def test_crsp_has_midpoints_and_total_returns(company, save):
    true, raw, *_ = company
    prc = raw["Close"] * numpy.where(numpy.arange(len(raw)) % 7 == 3, -1, 1)
    ret = true["Close"].pct_change().astype(object).where(lambda r: r.notna(), "C")
    found = total_return(save(pandas.DataFrame({"PERMNO": 1, "PRC": prc, "RET": ret})))
    assert found == pytest.approx(true["Close"].iloc[-1] / true["Close"].iloc[1] - 1, abs=1e-4)


def test_columns_that_only_look_like_events_change_nothing(save):
    true = stock()
    noise = numpy.random.default_rng(1).lognormal(size=len(true))
    frame = true.assign(Dividend=2.5, factor=noise, split="train", ret=noise - 1)
    assert total_return(save(frame)) == pytest.approx(held(true))


def test_an_infinite_adjusted_close_is_refused_with_a_way_on(save):
    true = stock()
    path = save(true.assign(adj_close=true["Close"].mask(true.index < "2019-02", -numpy.inf)))
    setting = advised(refusal("inspect", path))
    assert total_return(path, settings=[setting]) == pytest.approx(held(true))


@pytest.mark.parametrize("zeros", [1, 20])
def test_a_price_that_goes_to_zero_is_a_loss(save, zeros):
    sound, failed = stock(1), scaled(stock(2), slice(-zeros, None), 0)
    table = pandas.concat([sound.assign(Symbol="A"), failed.assign(Symbol="B")])
    assert total_return(save(table)) == pytest.approx((held(sound) - 1) / 2, abs=1e-6)


def test_a_zero_between_prices_is_missing(save):
    true = stock()
    assert total_return(save(scaled(true, slice(9, 12), 0))) == pytest.approx(held(true))


def test_a_split_that_is_stated_twice_is_applied_once(save):
    true = stock()
    raw = with_raw_split(true, SPLIT, 2).assign(split=[2 if i == SPLIT else 1 for i in range(400)])
    found = total_return(save(raw), settings=["data.jumps=2019-07-31=2:1"])
    assert found == pytest.approx(held(true))
