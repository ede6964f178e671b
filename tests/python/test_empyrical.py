import empyrical
import pandas as pd
import pytest


@pytest.mark.parametrize("rate", [0, 0.03])
@pytest.mark.parametrize("style", ["swing", "intraday"])
def test_measures_agree_with_empyrical_on_real_prices(train, sp500, style, rate):
    run, summary = train(
        sp500,
        f"market.style={style}",
        f"report.risk_free_rate={rate}",
        "split.train=2008:2013",
        "ensemble.threshold=0.5",
        "market.fill=next_open",
        "market.cost_bps=0.5",
    )
    table = pd.read_csv(run / "equity.csv", parse_dates=["time"])
    year = (len(table) - 1) / ((table.time.iloc[-1] - table.time.iloc[0]).days / 365.25)
    assert summary["test"]["bars_per_year"] == pytest.approx(year)
    per_bar = (1 + rate) ** (1 / year) - 1
    for name, column in [("strategy", "equity"), ("buy_and_hold", "buy_and_hold")]:
        equity = pd.Series([1e6] * (style == "intraday") + list(table[column]))
        returns = equity.pct_change().dropna()
        expected = {
            "total_return": empyrical.cum_returns_final(returns),
            "cagr": empyrical.annual_return(returns, annualization=year),
            "volatility": empyrical.annual_volatility(returns, annualization=year),
            "sharpe": empyrical.sharpe_ratio(returns, per_bar, annualization=year),
            "sortino": empyrical.sortino_ratio(returns, per_bar, annualization=year),
            "max_drawdown": empyrical.max_drawdown(returns),
            "calmar": empyrical.calmar_ratio(returns, annualization=year),
        }
        assert {key: summary["test"][name][key] for key in expected} == pytest.approx(
            expected, rel=1e-8
        )
