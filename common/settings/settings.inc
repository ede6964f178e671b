// Every setting, declared once: APEX_SETTING(section, key, type, default, range, help).
// `Settings` holds each as the member section_key. Parsing, checking, `apex settings` and
// docs/settings.toml all come from this list. An optional without a value is "auto".

APEX_SETTING(data, encoding, std::string, "utf-8", kAny,
  "The price file's text encoding, such as gbk, shift_jis or windows-1252. A byte-order mark wins.")
APEX_SETTING(data, table, std::string, "", kAny,
  "The sheet of a workbook, or the file of a zip archive, where several hold prices.")
APEX_SETTING(data, symbol, std::string, "", kAny,
  "The one symbol to use from files that hold several.")
APEX_SETTING(data, symbols, Strings, {}, kAny,
  "The symbols to use. An empty list means all of them.")
APEX_SETTING(data, exclude, Strings, {}, kAny,
  "Symbols to leave out.")
APEX_SETTING(data, rows, Strings, {}, kAny,
  "Reads only the rows in which a column has a value, such as [\"Series=EQ\"]. Any of the values given for one column will do.")
APEX_SETTING(data, join, bool, true, kAny,
  "Takes contracts or tickers that follow each other, at prices that run on, for one series.")
APEX_SETTING(data, columns, Strings, {}, kAny,
  "Columns that are not recognized, as role=name or role=number, such as [\"close=Last\", \"time=1\"]. Roles: time, clock, symbol, open, high, low, close, adjusted, volume, split, dividend, factor, return. \"close=*\" takes each column for the closes of the symbol that heads it.")
APEX_SETTING(data, date_format, std::string, "", kAny,
  "The order of an ambiguous date: dmy, mdy or ymd, or a strptime format such as %d/%m/%Y.")
APEX_SETTING(data, decimal, std::optional<Decimal>, {}, kAny,
  "The decimal mark. auto settles it from all of the file's prices.")
APEX_SETTING(data, duplicates, Duplicates, Duplicates::kRefuse, kAny,
  "Which row to keep where a time repeats with different closes.")
APEX_SETTING(data, adjust, bool, true, kAny,
  "Uses the file's adjusted close, splits, dividends or adjustment factor, so that these events are not losses.")
APEX_SETTING(data, jumps, Strings, {}, kAny,
  "What a jump with no sign of news is, such as [\"2020-08-31=4:1\", \"ACME 2021-03-02=drop\"]: a split's ratio, split to guess that ratio, drop for a bad quote, or keep for a real move. One of those words alone stands for every date.")
APEX_SETTING(data, accept, std::vector<Damage>, {}, kAny,
  "Damage to go on with. dates and interpolated take the rows as they are. bad_rows drops rows that cannot be read, and negative drops bars with a price below zero.")
APEX_SETTING(data, missing_positions, std::optional<MissingPosition>, {}, kAny,
  "What it means when a file of positions lists a time but leaves out a symbol that is held. auto is hold if the file writes its exits as 0, and otherwise refuses the file.")
APEX_SETTING(data, day_start, std::string, "auto", kAny,
  "Where the trading day starts on the file's clock, such as 17:00. A start after noon opens the next date's day. auto is midnight or, in intraday style, the hour at which the week opens if its session runs past midnight.")
APEX_SETTING(data, stamps, Stamps, Stamps::kStart, kAny,
  "Whether an intraday bar's time stamp marks its start or its end.")

APEX_SETTING(split, train, std::string, "", kAny,
  "The training span, validation included, as inclusive dates A:B. Either side may be empty. Also --train.")
APEX_SETTING(split, test, std::string, "", kAny,
  "The test span, in the same form. Also --test.")
APEX_SETTING(split, test_share, double, 0.2, Range(0.01, 0.9),
  "With no dates given, the last share of the file that is kept for the test.")
APEX_SETTING(split, validation_share, double, 0.2, Range(0.01, 0.9),
  "The last share of the training span that chooses snapshots and thresholds, and is not trained on.")

APEX_SETTING(walk, mode, WalkMode, WalkMode::kSingle, kAny,
  "One walk, or walk-forward with a training span that rolls or expands.")
APEX_SETTING(walk, train_days, int, 1800, Range(1, 1e5),
  "Calendar days in each walk's training span; when expanding, in the first.")
APEX_SETTING(walk, validation_days, int, 180, Range(1, 1e5),
  "Calendar days in each walk's validation span.")
APEX_SETTING(walk, test_days, int, 180, Range(1, 1e5),
  "Calendar days in each walk's test span, and between one walk and the next.")

APEX_SETTING(market, style, Style, Style::kSwing, kAny,
  "swing: a position is held from bar to bar. intraday: long, short or out, from open to close.")
APEX_SETTING(market, positions, Doubles, Doubles({0, 1}), Range(-1, 1),
  "Swing: what an agent may hold, as shares of a full position. [-1, 0, 1] allows shorts, and [-1, -0.5, 0, 0.5, 1] halves as well.")
APEX_SETTING(market, fill, std::optional<Fill>, {}, kAny,
  "Where a swing order fills; close is optimistic. auto is next_open, or next_close where opens are not real.")
APEX_SETTING(market, cost_bps, double, 2, Range(0, 1000),
  "The cost of each side of a trade, in basis points of its value.")
APEX_SETTING(market, spread_column, std::string, "", kAny,
  "The price file's column with the ask less the bid. Each side of a trade pays half of it, on top of cost_bps.")
APEX_SETTING(market, spread_unit, double, 1, Range(1e-12, 1e9),
  "The price that 1 in the spread column stands for, such as 0.00001 for MetaTrader's points of EURUSD.")
APEX_SETTING(market, borrow_rate, double, 0, Range(0, 10),
  "Swing: the yearly rate that a short pays on its value.")
APEX_SETTING(market, cash_rate, double, 0, Range(-0.5, 1),
  "The yearly rate that cash earns and debt pays.")
APEX_SETTING(market, funding_column, std::string, "", kAny,
  "Swing: the price file's column with the share of its value that a long pays to a short for each bar, as in perpetual futures.")
APEX_SETTING(market, capital, double, 1'000'000, Range(0.01, 1e15),
  "The money to start with.")
APEX_SETTING(market, fractional_above, double, 0.05, Range(0, 1e9),
  "Units are fractional when one costs more than this share of the position. 0 is always; 1e9 is never.")
APEX_SETTING(market, point_value, double, 0, Range(0, 1e9),
  "Money per point of price. Above 0, the market is a future and one contract is traded.")
APEX_SETTING(market, fee, double, 0, Range(0, 1e9),
  "Futures: money per contract and side, on top of cost_bps.")
APEX_SETTING(market, slippage, double, 0, Range(0, 1e9),
  "Futures: points lost per contract and side, on top of cost_bps.")
APEX_SETTING(market, stop_loss, double, 0, Range(0, 0.99),
  "Intraday: leave when the price moves this share against the open. 0 is none.")

APEX_SETTING(sizing, volatility, double, 0, Range(0, 10),
  "The yearly volatility that a full position has on its symbol's share of the account. 0 is all in.")
APEX_SETTING(sizing, window, int, 60, Range(2, 1e5),
  "The bars over which that volatility is measured.")
APEX_SETTING(sizing, max_leverage, std::optional<double>, {}, Range(0.01, 1000),
  "The largest position, in units of its symbol's share. auto is 1 with sizing.volatility, and otherwise no limit.")
APEX_SETTING(sizing, rebalance, int, 0, Range(0, 1e9),
  "Bars between trades back to the wanted sizes. Above 0, a basket is one account. 0 is never.")

APEX_SETTING(features, window, int, 20, Range(0, 4096),
  "Past returns in the observation.")
APEX_SETTING(features, horizons, Ints, Ints({20, 40, 80}), Range(2, 1e5),
  "Also the return over each of these numbers of bars.")
APEX_SETTING(features, volatility_window, int, 60, Range(0, 1e5),
  "Returns are divided by their volatility over this many bars. 0 leaves them as they are.")
APEX_SETTING(features, hours, std::optional<int>, {}, Range(0, 4096),
  "(close - open) / open of this many finished hours. auto is 8 for intraday style on hourly or finer bars, else 0.")
APEX_SETTING(features, days, std::optional<int>, {}, Range(0, 4096),
  "The same for finished trading days. auto is 5 for intraday style, else 0.")
APEX_SETTING(features, weeks, int, 0, Range(0, 4096),
  "The same for finished weeks, which end on Friday.")
APEX_SETTING(features, volatility, Ints, {}, Range(2, 1e5),
  "The log of the volatility over each of these numbers of bars.")
APEX_SETTING(features, range, int, 0, Range(0, 4096),
  "For this many bars, the range from low to high, and the close's place in it.")
APEX_SETTING(features, volume, int, 0, Range(0, 4096),
  "For this many bars, the volume beside its mean over 60 bars.")
APEX_SETTING(features, calendar, std::vector<CalendarField>, {}, kAny,
  "The bar's place in the calendar. day is the day of the month.")
APEX_SETTING(features, indicators, Strings, {}, kAny,
  "TA-Lib's functions, with their parameters in order or left out, such as [\"RSI\", \"MACD(12,26,9)\"].")
APEX_SETTING(features, columns, Strings, {}, kAny,
  "Your own numeric columns of the price file, by name. A row's value must be known at its bar's close.")
APEX_SETTING(features, leak_limit, double, 0.4, Range(0.05, 1),
  "A column whose rank correlation with a later return is clearly above this is refused as a leak, and so are votes that foresee their day's move that well. 1 refuses none.")
APEX_SETTING(features, open_profit, bool, false, kAny,
  "Swing: show the agent its position's open profit, beside the position itself.")

APEX_SETTING(network, hidden, Ints, Ints({32, 32}), Range(1, 8192),
  "The width of each hidden layer.")
APEX_SETTING(network, twin, bool, false, kAny,
  "Two networks that act on their summed Q-values; a coin picks which one each update trains against the other.")

APEX_SETTING(train, method, std::optional<Method>, {}, kAny,
  "recipes: agents with different inputs and penalties compete, and costs are known. plain: the sources' DQN, which has its own defaults; see them with `apex settings --set train.method=plain`. auto is recipes, but plain with open profit, twin networks, a GPU, or snapshots other than the last.")
APEX_SETTING(train, seed, int64_t, 1, Range(0, 9.3e18),
  "Decides every random number. Also --seed.")
APEX_SETTING(train, actors, int, 4, Range(1, 1024),
  "Actor processes, each with its own epsilon.")
APEX_SETTING(train, updates, std::optional<int>, {}, Range(1, 1e9),
  "Updates per agent. auto makes eight passes over the training bars, in 4,000 to 20,000 updates.")
APEX_SETTING(train, epochs, int, 5, Range(1, 1e4),
  "The updates are cut into this many epochs, each ending in a snapshot.")
APEX_SETTING(train, validation_bars, int, 20'000, Range(5, 1e9),
  "Snapshots are scored on at most this many bars, from the validation span's end.")
APEX_SETTING(train, refit, bool, false, kAny,
  "After the test, train the same recipe through the file's last bar into refit.apex. Also --refit.")
APEX_SETTING(train, batch_size, int, 128, Range(1, 65536),
  "Transitions per update.")
APEX_SETTING(train, samples_per_insert, double, 2, Range(0.01, 1e4),
  "Transitions learned from, per transition that the actors make.")
APEX_SETTING(train, discount, std::optional<double>, {}, Range(0, 0.9999),
  "Swing: the discount per bar. auto is 0.95 with recipes. For the plain method it is 0.5, and more where costs are large beside a bar's volatility.")
APEX_SETTING(train, risk_aversion, std::optional<double>, {}, Range(0, 100),
  "With part sizes, a position p is charged risk_aversion x p^2 / 2 volatilities a bar. auto follows the size of each agent's forecasts, and is 0.2 for the plain method.")
APEX_SETTING(train, n_step, int, 3, Range(1, 256),
  "Swing: rewards summed before the target bootstraps.")
APEX_SETTING(train, learning_rate, double, 0.01, Range(0, 1e30),
  "AdamW's rate at the first update.")
APEX_SETTING(train, final_rate_share, double, 0, Range(0, 1),
  "The rate moves linearly to this share of itself at the last update.")
APEX_SETTING(train, weight_decay, double, 0, Range(0, 100),
  "AdamW's decoupled decay.")
APEX_SETTING(train, l1, double, 0.03, Range(0, 100),
  "The L1 penalty on the weights of the latest return, given 4,000 training bars. Older inputs and shorter spans get more, and every recipe's penalties are multiples of it.")
APEX_SETTING(train, final_l1_share, double, 1, Range(0, 100),
  "The penalty comes in over the first 30% of the updates (plain: 10%), and moves linearly to this share of itself at the last update.")
APEX_SETTING(train, huber_delta, double, 10, Range(1e-3, 1e9),
  "The loss is quadratic up to this TD error, in units of a bar's volatility, and linear beyond.")
APEX_SETTING(train, max_gradient_norm, double, 40, Range(1e-9, 1e30),
  "Each agent's gradient is scaled down to this norm.")
APEX_SETTING(train, target_period, int, 250, Range(1, 1e9),
  "Updates between changes of the target network.")
APEX_SETTING(train, target_tau, double, 1, Range(1e-9, 1),
  "The share of the way that the target then moves. 1 copies; soft updates use a small share and a period of 1.")
APEX_SETTING(train, group_size, std::optional<int>, {}, Range(1, 4096),
  "Agents stacked into one update. Each group uses one core. On a CPU it changes no result, and auto gives every core a group, of at most 6 agents. On a GPU auto is 32.")
APEX_SETTING(train, round_updates, int, 128, Range(1, 4096),
  "Updates per round, the unit in which batches, priorities and weights travel.")
APEX_SETTING(train, lag, int, 3, Range(1, 64),
  "Rounds by which the actors' weights and the replay priorities trail the learner.")
APEX_SETTING(train, device, std::string, "cpu", kAny,
  "Where the update runs: cpu, or cuda with a CUDA build of LibTorch.")

APEX_SETTING(actor, epsilon, double, 0.4, Range(0, 1),
  "Actor i of N explores with epsilon^(1 + exponent * i / (N - 1)).")
APEX_SETTING(actor, exponent, double, 7, Range(0, 100),
  "See epsilon.")
APEX_SETTING(actor, lanes, int, 32, Range(1, 65536),
  "Accounts that an actor steps behind one forward pass.")
APEX_SETTING(actor, steps, int, 8, Range(1, 4096),
  "Bars that each lane steps in one block of experience.")

APEX_SETTING(replay, sampling, Sampling, Sampling::kPrioritized, kAny,
  "Draw transitions in proportion to priority, or all alike.")
APEX_SETTING(replay, capacity, int, 262'144, Range(1, 1e9),
  "Transitions kept per agent. The oldest leave first.")
APEX_SETTING(replay, warm_up, int, 2048, Range(0, 1e9),
  "Transitions per agent that are collected first, and earn no samples.")
APEX_SETTING(replay, alpha, double, 0.6, Range(0, 1),
  "A transition is drawn in proportion to (|TD error| + priority_floor)^alpha.")
APEX_SETTING(replay, beta, double, 0.4, Range(0, 1),
  "The importance weights' exponent at first. 1 undoes the bias of prioritized sampling fully.")
APEX_SETTING(replay, final_beta, double, 1, Range(0, 1),
  "beta rises linearly to this by the middle of training. Left below 1, it biases Q in a skewed market.")
APEX_SETTING(replay, priority_floor, double, 0.01, Range(1e-9, 1e9),
  "See alpha.")

APEX_SETTING(ensemble, seeds, int, 12, Range(1, 1e4),
  "Agents per walk and side. There are twelve recipes, which they take in turn.")
APEX_SETTING(ensemble, snapshots, Snapshots, Snapshots::kLast, kAny,
  "Each agent votes with its best validation snapshot, with all of its epochs' snapshots, or with the last.")
APEX_SETTING(ensemble, threshold, std::optional<double>, {}, Range(0, 1),
  "A side needs more than this share of the voters; 1 is unanimity. auto chooses on validation data.")
APEX_SETTING(ensemble, kind, std::optional<Kind>, {}, kAny,
  "Intraday: the ensemble that gives the headline result and the signals. auto chooses on validation data.")
APEX_SETTING(ensemble, full, FullVoters, FullVoters::kPaired, kAny,
  "Intraday: the full ensemble's voters are pairs of a long and a short agent, or agents with all three actions.")

APEX_SETTING(search, over, Strings, {}, kAny,
  "Values to try, such as [\"features.window=[5, 20]\"]. Validation data chooses among their combinations. Also --over.")
APEX_SETTING(search, tries, int, 100, Range(1, 1e4),
  "Where there are more combinations than this, train.seed draws this many of them. Also --tries.")
APEX_SETTING(search, finalists, std::optional<int>, {}, Range(1, 1e4),
  "Every try first trains for a fifth of its updates, and only this many train in full. auto is a tenth of the tries and at least 3, or all of them if there are under 12 or they differ in train.updates.")

APEX_SETTING(report, risk_free_rate, std::optional<double>, {}, Range(-0.5, 1),
  "The yearly rate that Sharpe and Sortino ratios are measured against. auto is market.cash_rate.")
APEX_SETTING(report, worthwhile_gain, double, 0.1, Range(0, 10),
  "The least yearly gain from timing that is worth having, as a share of the market's yearly volatility.")
