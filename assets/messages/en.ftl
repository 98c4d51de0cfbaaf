## General

within = { $context }: { $message }
did-you-mean = Did you mean { $name }?

## Formulas

formula-call = this function is written { $form }.
formula-character = "{ $text }" has no meaning in a formula.
formula-comma-hint = In a formula a comma separates; write decimals with a point, as in 0.5.
formula-declared-twice = { $name } is declared twice.
formula-ends-early = the formula ends too soon: a number or a name should follow.
formula-name-hint = Write a product with *, or declare a long name, as in f({ $word }) = …
formula-needs-brackets = this can be read two ways. Add brackets: { $whole } or { $part }.
formula-needs-comparison = a comparison is needed here, with <=, >= or =.
formula-no-parameters = the formula has no parameter to change.
formula-not-constant = a number is needed here, and { $name } is not one.
formula-number = "{ $text }" is not a number that can be used.
formula-one-comparison = if takes one comparison; nest another if for a second.
formula-operator-hint = Put an operator such as * before it.
formula-too-deep = a formula may have at most { $limit } nested levels.
formula-too-long = a formula may have at most { $limit } characters.
formula-unclosed = this is never closed: a { $symbol } is missing.
formula-unexpected = "{ $text }" does not fit here.
formula-unknown-name = { $name } is not among the names ({ $names }).
formula-unknown-word = "{ $word }" is not a known function or name.

## Settings

setting-unknown = there is no setting "{ $name }".
setting-takes = takes { $kind }, not "{ $text }".
takes-flag = true or false
takes-positive = a number above 0
takes-non-negative = a number from 0 up
takes-below-one = a number from 0 to just under 1
takes-count = a whole number from { $least } up, with no thousands mark
takes-choice = one of { $names }
takes-text = a value
takes-or = { $kind } (or { $word })
setting-unused = { $name }: no run uses this setting.
setting-needs = It goes with: { $what }.
setting-needs-linear = It goes with a linear model or a network, on data.
setting-needs-minimised-fit = It goes with data, and without maximize.
setting-needs-drawn-weights = It goes with hidden, where no start is given.
setting-not-hyper = { $name } is not a hyperparameter, so it cannot change here.
at-form = takes a step and its changes, such as "5:lr=0.01", not "{ $text }".
setup-no-problem = give a problem: function, points, data or generate.
setup-too-many-runs = vs: at most { $limit } runs can go at once.
setup-two-targets = one run would predict { $first } and another { $second }. Name the column with --target.
setup-two-sources = give { $first } or { $second }, not both.
setup-too-many-rates = at: these changes would need more than { $limit } automatic rates. Give lr yourself.
example-unknown = there is no example "{ $name }"; gradus list shows them all.
too-many-parameters = this problem has { $count } parameters, and the limit is { $limit }.
network-too-large = hidden: a { $shape } network has { $count } parameters, and the limit is { $limit }.
hidden-form = takes the units of each layer, from 1 to { $limit }, such as 8,8 (or none), not "{ $text }".
hidden-too-deep = a network may have at most { $limit } hidden layers.
init-form = takes xavier, he, zeros or a deviation from 0 up, not "{ $text }".
softmax-needs-outputs = softmax needs an output for each class, and a model's formula has one. Leave model out, or use hidden.
degree-too-high = it may be at most { $limit }.
degree-too-many = with { $features } features it may be at most { $most }, or there would be more than { $limit } products.
classes-too-many = there may be at most { $limit }, and no more than there are rows ({ $rows }).
holdout-leaves-nothing = holding out { $share } of the rows ({ $rows }) leaves none to fit.
worked-row-too-far = it may be at most { $rows }, the number of rows in a step.
start-length = takes { $expected } { $expected ->
        [1] number
       *[other] numbers
    }, for { $names }, but got { $found }.
start-number = takes numbers or the word random, not "{ $text }".
start-no-value = the function or its slope has no value at { $point }. Start somewhere else.
start-too-large = the numbers at { $point } are already beyond 1e100. Start somewhere else.
constraints-infeasible = subject-to: no point was found that meets { $constraints }.
constraints-too-jagged = subject-to: gradus cannot project onto { $constraint }, which has more than { $limit } faces. Set penalty (such as 10).
constraints-kinked = subject-to: gradus cannot project onto { $constraint } from this start, because of its corners. Set penalty (such as 10), or start inside it.
optimizer-cannot-project = { $optimizer } rescales the gradient, so projection would lead it to a wrong point. Set penalty (such as 10), or use gd, momentum, nesterov or svrg.
optimizer-needs-batch = { $optimizer } needs data in batches: set batch too.
optimizer-needs-hessian = { $optimizer } works with the Hessian, which is limited to { $limit } parameters, and this problem has { $count }. Use adam or gd.
l1-cannot-project = l1 cannot be combined with projection onto constraints. Set penalty (such as 10).
line-search-needs-full-batch = a line search needs all the data at each step: set batch to full, or line-search to none.
schedule-unknown = takes { $names }, or a formula in t and T, which "{ $name }" is not.
schedule-no-value = schedule: { $formula } is negative or has no value at t = { $t }.
model-no-feature = the model uses no feature. The columns are { $columns }.
view-unsuitable = this problem can be drawn as { $kind }.
figure-size = takes a width and a height from { $least } to { $most }, such as 800x600.
note-classes = Classes: { $positive } is +1, { $negative } is −1.
note-outputs = Classes, in the order of the outputs: { $classes }.
note-parameters = The model's parameters are { $names }.
note-start-moved = The start broke a constraint, so it was moved to ({ $point }).
note-upgraded = This file is from gradus 0.1, so it keeps the defaults of that release: { $settings }.

## What each setting does

setting-example = A bundled example; gradus list shows them
setting-setup = A saved setup file
setting-function = Minimise a formula, such as "x^2 + 3y^2"
setting-data = Fit a model to a CSV, text, xlsx or ods file; - is standard input
setting-points = Fit a model to typed points, such as "1,2; 2,4"
setting-generate = Fit a model to seeded synthetic data
setting-rows = How many rows to generate: 40, or 200 for circle, xor, moons and spiral
setting-classes = How many classes blobs or spiral has; the loss is then softmax
setting-noise = The deviation of the generated noise
setting-decimal = The decimal mark of an ambiguous file
setting-sheet = The sheet of a workbook, by name or position
setting-skip = Pass over the file's first N lines
setting-target = The column to predict, by name or position, or a formula such as "log(price)"
setting-features = The columns to predict from, or formulas of them; text becomes 0/1 columns
setting-ignore = Columns to leave out
setting-degree = Use every product of the features up to this degree
setting-holdout = The share of the rows that is kept out of the fit, such as 0.25
setting-split = Which rows are held out: drawn from the seed, or the last
setting-model = A model other than a line, such as "a*exp(b*x)"
setting-hidden = A network with these hidden layers, such as 8,8
setting-activation = What each hidden unit makes of its sum
setting-init = A network's first weights: xavier, he (the default for relu), zeros, or a deviation
setting-no-intercept = Leave out the intercept b, or all the biases of a network
setting-standardize = Scale each feature to mean 0 and deviation 1
setting-loss = How a prediction's error is measured
setting-positive = The label that counts as +1
setting-maximize = Climb instead of descending
setting-subject-to = A constraint, such as "x^2+y^2<=1"; repeatable
setting-start = The first parameters, such as 1,-2; one number for all; or random
setting-seed = Decides random rows, starts and data
setting-lr = The learning rate; auto picks a round one that descends
setting-optimizer = The update rule
setting-momentum = The share of the velocity that is kept at each step
setting-momentum-form = Whose convention momentum follows
setting-eps = The small number that keeps a division safe
setting-eps-inside = Put eps inside the square root
setting-rho = How long RMSProp remembers squared gradients
setting-beta1 = How long Adam remembers gradients
setting-beta2 = How long Adam remembers squared gradients
setting-weight-decay = How much AdamW shrinks the parameters
setting-schedule = Multiplies the rate: constant, inverse, exponential, step, cosine, warmup, or a formula in t and T
setting-horizon = The T of a schedule; usually the run's length
setting-line-search = Choose the rate anew at each step
setting-batch = Rows used in each step, or full
setting-order = The order in which batches take their rows
setting-delta = Where the Huber loss turns from squared to straight
setting-l2 = Adds (λ/2)‖w‖², which keeps the weights small
setting-l1 = Adds λ₁‖w‖₁, which can make weights exactly zero
setting-clip = Shorten the gradient to this length where it is longer
setting-penalty = Charge for broken constraints instead of projecting
setting-steps = Stop after this many steps
setting-epochs = Stop after this many passes over the data
setting-tol = Stop once the gradient is this short; auto judges whatever the units
setting-patience = Stop once the held-out loss has been measured this often without a new best
setting-at = Change hyperparameters from a step on, such as "5:lr=0.01"; repeatable
setting-vs = Race one more run, such as "optimizer=adam lr=0.1"; repeatable
setting-view = The chart to show
setting-axes = The parameters along the chart's axes
setting-worked-row = Which of a step's rows a network's worked step follows
setting-worked-weight = Which weight it follows, such as w2_1_3
setting-zoom = Magnifies charts of parameters; below 1 shows more
setting-scale = The scale of the loss axis
setting-speed = Steps a second, or max
setting-lang = The language
setting-glyphs = What charts are drawn with
setting-color = Whether to use colour
setting-output = Write to this file
setting-format = The form of the output
setting-every = Keep every Nth row, and the last
setting-last = Keep only the last row
setting-digits = Decimals shown in a table
setting-explain = Write out the arithmetic of each step
setting-fractions = Show exact fractions while they are short
setting-worksheet = Print the problem with an empty table, for gradus check
setting-play = Start the timer at once
setting-from = The lowest rate to try
setting-size = The figure's width and height, in pixels (points for PDF)
setting-title = The figure's title
setting-theme = The figure's background
setting-to = The highest rate to try
setting-listen = The address to listen on; 0.0.0.0:2222 opens it to the room
setting-headless = Run as a service, with no teacher's screen
setting-host-key = The host's private key; made if it is missing
setting-authorized-keys = Public keys that may join without the passcode
setting-max-students = How many may be connected at once
setting-record = Where the class's record is kept; one that is there is resumed
setting-lesson = A lesson to offer; the class opens with the first
setting-end-after = The minutes that a class lasts with neither teacher nor students
setting-students = The class list: a name a line, or a table of them
setting-decimals = The decimals that students are to round to
setting-feedback = Also write a text for each student into this folder

## The command line

command-gradus = Watch gradient descent, one step at a time. With no command, opens the visualizer.
command-run = Print the iteration table
command-sweep = Try a range of learning rates
command-check = Find the first mistake in a table worked by hand
command-plot = Write a chart as SVG, PNG, PDF or animated GIF
command-lesson = Open a guided lesson
command-serve = Open the visualizer and let a class join over SSH
command-attach = Return to a class of yours that is still running
command-passcodes = Print each student's login and passcode, to hand out
command-assign = Write a homework sheet for each student, with numbers of their own
command-marks = Print a row for each student, from homework or from a class's record
command-list = List the examples and lessons
command-completions = Print completions for a shell
command-man = Print the manual page
cli-usage = Usage:
cli-commands = Commands
cli-options = Options
cli-settings = Settings
cli-default = (default: { $value })
cli-help = Print this help
cli-version = Print the version
cli-table = The table to check; - is standard input
cli-lesson = A bundled lesson or a file; with none, goes on where you left off
cli-shell = bash, zsh, fish, powershell or elvish
cli-class = Which class, if several are running: its port, or its record
cli-record-folder = The class's record, as for serve --record
cli-homework-folder = Where the sheets and your key go
cli-marks-folder = The folder that assign wrote, or that of serve --record
cli-handed-in = The files that were handed in, or folders of them; with none, those in sheets
cli-missing = { $word } is missing.
cli-needs-value = { $word } needs a value.
cli-unexpected = "{ $word }" is not expected here.
cli-see-help = See gradus --help.
cli-needs-terminal = this command needs a terminal.
cli-terminal = the terminal
cli-not-in-csv = CSV holds only the numbers; use another format with explain or fractions.
cli-too-many-digits = takes at most { $limit }.
list-examples = Examples (gradus --example NAME)
list-lessons = Lessons (gradus lesson NAME)

## Data

data-note = Predicting { $target } from { $features }, on { $rows } { $rows ->
        [1] row
       *[other] rows
    }.{ $unused ->
        [0] {""}
       *[other] {" "}Left out: { $columns }.
    }{ $skipped ->
        [0] {""}
       *[other] {" "}Rows skipped for a missing cell: { $skipped }.
    }{ $ignored ->
        [0] {""}
       *[other] {" "}Lines passed over as title, total or footer: { $lines }.
    }
data-place = line { $line }, column { $column }
data-not-a-number = "{ $text }" is not a number.
data-no-header = No header was found, so the first row is data.
data-mostly-skipped = Most rows were skipped: leave a sparse column out with --target and --features.
data-ambiguous = "{ $text }" could be { $small } or { $large }. Say which mark is the decimal one, with --decimal comma|point.
data-stray-comma = "{ $text }" has a decimal comma, but this column is read with decimal points. Correct it, or see --decimal.
data-stray-point = "{ $text }" has a decimal point, but this column is read with decimal commas. Correct it, or see --decimal.
data-misshapen = line { $line } does not have the table's { $width } cells. Is a separator, or a decimal comma, inside a cell without quotes?
data-open-quote = the quote before "{ $text }" is never closed.
data-binary = this is not a table in text, xlsx or ods. Save it as CSV (UTF-8) and try again.
data-empty = there is nothing in it.
data-no-rows = it has no rows of numbers.
data-no-complete-rows = every row lacks a cell in one of the columns used. Choose others with --features.
data-too-large = data may have at most 2 GiB and 100 million cells.
data-unreadable = it cannot be read: { $reason }
data-no-column = there is no column "{ $name }". The columns are { $columns }.
data-no-sheet = there is no sheet "{ $name }". The sheets are { $sheets }.
data-no-sheets = sheet was given, but this is not a workbook.
data-no-target = no column is left to be the target, among { $columns }.
data-no-features = there is no numeric column to predict { $target } from, among { $columns }.
data-no-features-hint = For a column of labels use --loss logistic; in a column of numbers, remove any units.
data-target-as-feature = { $column } is the target, so it cannot be a feature too.
data-feature-twice = { $column } is named twice.
data-constant = { $column } never varies, so it cannot be scaled. Leave it out with --ignore.
data-not-two-classes = this loss needs two labels, and { $column } has { $labels }. Use --loss softmax, or name the one that is +1 with --positive.
data-one-class = a classifier needs at least two classes, and { $column } has only { $label }.
data-too-many-classes = { $column } has more than { $limit } different values, which is too many classes. Name another column with --target.
data-too-many-labels = { $column } is text with more than { $limit } different labels, too many to give each a column.
data-all-labels-differ = { $column } is text that differs in every row, so it cannot predict. If it holds numbers, remove any units.
data-one-label = { $column } has only the label { $label }, so it cannot predict.
data-one-fitted-label = { $column } has only the label { $label } in the fitted rows, so it cannot predict.
data-text-in-formula = { $formula } needs numbers, and { $column } is text.
data-formula-constant = "{ $formula }" uses no column.
data-undefined = { $formula } has no finite value in line { $line }.
points-undefined = { $formula } has no finite value at point { $line }.
data-held-out = Rows held out: { $held }. Rows fitted: { $fitted }, which are numbered among themselves.
data-unseen-classes = No fitted row is of these classes, so they cannot be learnt: { $classes }.
data-only-centred = Centred but not scaled, for never varying in the fitted rows: { $features }.
data-text-columns = Text is used only if named ({ $columns }): --features brings it in, and --loss softmax predicts it.
data-no-label = { $column } has no label "{ $label }". It has { $labels }.
data-sheet = Sheet: { $sheet }.
data-in-sheet = sheet { $sheet }
data-uncomputed = line { $line }, column { $column } has a formula that was never computed. Open the file in a spreadsheet, recalculate, and save it.
data-durations = Durations are read in days.
data-identifiers = Taken for identifiers: { $columns }; --features brings one back.
data-constants = Left out for never varying: { $columns }.
data-skip-hint = If there is text above the table, pass over its lines with --skip N.
data-ignore-hint = Correct it, or leave the column out with --ignore { $column }.
data-labels-hint = To predict labels use --loss logistic (two) or --loss softmax (more), or name another column with --target.
data-all-skipped = there is nothing after the { $lines } lines that skip passes over.
data-too-wide = a table may have at most { $limit } columns, and a line 8 MiB. Each row must be on a line of its own.
data-ignored-and-used = { $column } is named in ignore, so it cannot be used too.
data-sheet-hint = The sheet read is { $sheet }; --sheet picks another.
points-form = Write points as "1,2; 2,4" or "(1,2),(2,4)", with decimal points.
points-place = points: point { $line }, { $column }
points-point = point { $place } ({ $text })
points-width = it has { $found } { $found ->
        [1] value
       *[other] values
    }, and the first has { $expected }.

## Files

file-line = line { $line }
file-toml = this is not a valid file: { $reason }
file-version = this file has format version { $found }, and this release reads up to version { $known }.
file-prose = a text is needed here, or one for each of en, es and pt.
file-value = this kind of value does not fit here.
file-nested = a file cannot open another setup file.
file-not-found = there is no such file or folder.
file-denied = permission was denied.
file-disk-full = the disk is full.
file-is-folder = this is a folder, not a file.
file-too-large = a file of this kind may have at most 1 MiB.
file-extension = the name must end in one of { $extensions }.
file-keyboard = standard input can only be read as gradus starts.
file-save-piped = the data came from standard input, so a setup file could not find it again. Save the data to a file and open that.
file-not-written = { $path } was not written
file-written = Wrote { $path }.
notice-working = Working… Esc gives up.
file-working = Working…
file-is-input = this run reads from that file. Choose another name.
file-exists = it exists, and gradus ended without an answer on whether to replace it.
file-would-not-open = it could not have been opened again
file-kept = Nothing was written; the file is as it was.

## Tables and summaries

column-epoch = epoch
column-batch = rows
column-full-loss = full { $symbol }
column-holdout-loss = L held
column-accuracy = acc.
column-holdout-accuracy = acc. held
describe-model = h(x) = { $prediction }
describe-network = { $shape } { $activation } network
describe-maximize = maximise { $formula }
describe-constraints = subject to { $constraints }
describe-automatic = { $rate } (automatic)
describe-standardized = features standardized
describe-change = from t = { $t }: { $tuning }
explain-row = row
explain-extra-terms = Added: { $terms } = { $loss }, with gradient { $slope }
explain-penalty = g (h for =) is a constraint's left side minus its right, the reverse for ≥; it pulls by μ·g·∇g.
explain-many-rows = The gradient gathers each row's error times ∂h/∂θ; there are too many rows to list.
explain-unlisted = The sums include { $rows } more { $rows ->
        [1] row
       *[other] rows
    }.{ $idle ->
        [0] {""}
       *[other] {" "}Rows that add nothing: { $idle }.
    }
explain-count = k = { $count }, this step's number counted from 1
explain-turn = This step moves { $name } alone: e is 1 for it, and 0 for the others
explain-line-search = γ = { $rate }, found by the { $search } line search
explain-projected = Projected onto the constraints: { $name } = { $point }
explain-proximal = The gradient leaves l1 out. After the step, each weight moves γ·λ₁ toward 0.
backprop-row = Row { $row }, with y = { $y }{ $rows ->
        [1] {""}
       *[other] {" "}(one of the { $rows } in this step)
    }
backprop-class = { $label }, the class of output { $output }
backprop-forward = Forward: z = W·a{ $bias }, then a = { $activation }(z)
backprop-forward-linear = Forward: z = W·x{ $bias }
backprop-loss = Loss, with h = z{ $layer }: ℓ = { $formula } = { $loss }
backprop-loss-softmax = Loss, with p = softmax(z{ $layer }): ℓ = { $formula } = { $loss }
backprop-backward = Backward: δ = ∂ℓ/∂z is { $last }, then (Wᵀ·δ){ $slope }
backprop-backward-linear = Backward: δ = ∂ℓ/∂z is { $last }
backprop-weight = { $name } weighs { $source } in unit { $unit } of layer { $layer }
backprop-bias = { $name } is the bias of unit { $unit } in layer { $layer }
backprop-slope = ∂L/∂{ $name } = { $slope }, { $origin }
backprop-slope-with-terms = ∂L/∂{ $name } = { $own } + { $added } = { $slope }, { $origin } and the added terms
backprop-mean = { $rows ->
        [1] from this one row
       *[other] the mean over the { $rows } rows
    }
backprop-sum = { $rows ->
        [1] from this one row
       *[other] the sum over the { $rows } rows
    }
backprop-corrected = the batch's, corrected as below
cannot-diverged = The next step would pass 1e100: the run has diverged.
cannot-undefined = The next step lands where there is no value.
cannot-singular = The Hessian has no inverse here, so Newton's method cannot go on.
cannot-stalled = The line search or the projection finds no way on.
cannot-converged = The run rests on the answer: no step can improve on it.
cannot-early = The held-out loss has stopped improving.
stop-steps = unfinished
stop-converged = converged
stop-early = stopped early
stop-diverged = diverged
stop-undefined = undefined
stop-singular = singular
stop-stalled = stalled
summary-running = The run is at step { $steps }.
summary-steps = Stopped after { $steps } { $steps ->
        [1] step
       *[other] steps
    }, the limit.
summary-converged = Converged after { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
summary-early = Stopped early after { $steps } { $steps ->
        [1] step
       *[other] steps
    }: the held-out loss has had no new best for as long as patience allows.
summary-diverged = Diverged after { $steps } { $steps ->
        [1] step
       *[other] steps
    }: the next one passes 1e100.
summary-undefined = Stopped after { $steps } { $steps ->
        [1] step
       *[other] steps
    }: the next one is undefined.
summary-singular = Stopped after { $steps } { $steps ->
        [1] step
       *[other] steps
    }: the Hessian is singular.
summary-stalled = Stalled after { $steps } { $steps ->
        [1] step
       *[other] steps
    }: the line search or the projection finds no way on.
summary-all-rows = That is over all the rows; the table's { $symbol } and gradient are each batch's.
summary-counts-l1 = That gradient counts l1; the table's leaves it out.
summary-place = At { $point }: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-place-of-many = With { $count } parameters: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-cycling = The run cycles: it keeps returning to the same points.
summary-kkt = KKT residual
point-minimum = This is a minimum.
point-maximum = This is a maximum.
point-saddle = This is a saddle: the ground rises one way and falls another.
point-flat-or-kink = This is flat ground or a kink, where the slope counts as 0 and curvature cannot tell what kind of point it is.
point-flat = The ground is flat here, and the curvature cannot tell what kind of point this is.
point-flat-on-a-boundary = No slope leads on from here within the constraints, and the curvature cannot tell what kind of point this is.
constraint-active = { $text } is active, with multiplier { $multiplier }.
constraint-inactive = { $text } is not active.
constraint-violated = { $text } is missed by { $excess }; its multiplier is about { $multiplier }.
summary-accuracy = Accuracy: { $right } of { $of } rows ({ $percent } %).
summary-holdout = On the held-out rows the loss is { $loss }. { $quality }
summary-holdout-best = The held-out loss was lowest at step { $step }: { $loss }.
summary-zeros = Weights that are exactly zero: { $zeros } of { $weights } ({ $names }).
summary-no-zeros = No weight is exactly zero.
summary-no-zeros-by-sign = No weight is exactly zero: only gd, svrg and coordinate stop a weight there.
summary-dead = Dead units, which are off for every fitted row: { $units }.
summary-saturated = Saturated units, which pass next to no gradient on nearly every fitted row: { $units }.
summary-no-hessian = The curvature is not given: a Hessian is worked out for at most { $limit } parameters.
summary-hessian-too-dear = The curvature is not given: this Hessian would take too long.
summary-original-units = In the original units: { $point }.
summary-least-squares = Least squares gives { $point }, with L = { $loss }.
summary-least-squares-original = That is, in the original units: { $point }.
summary-not-unique = Some features depend on each other, to within rounding, so other answers fit just as well.
summary-ridge = With l2, the minimum (ridge) is at { $point }, with L = { $loss }.
scope-exact = the same everywhere
scope-local = local
summary-curvature = Curvature ({ $scope }): { $value }.
summary-curvatures = Curvature ({ $scope }): from { $low } to { $high }.
summary-condition = Curvature ({ $scope }): from { $low } to { $high }, so the condition number is κ = { $condition }.
summary-level = Curvature ({ $scope }): { $high } at its strongest, and in some direction too slight to measure.
summary-rates = By that curvature the best rate is { $best }, and rates above { $limit } diverge.
summary-rates-close = By that curvature rates above { $limit } diverge, and the best is just under that.
summary-limit = By that curvature rates above { $limit } diverge.
summary-limit-here = Here the limit of the rate is about { $limit }; elsewhere it differs.
summary-rates-here = Here the best rate is about { $best }, and the limit about { $limit }; elsewhere they differ.
advice-noise = Each batch pulls its own way, and that noise outweighs the full gradient.
advice-weight-decay = The run rests where the pull of weight-decay balances the slope.
advice-separable = The classes can be separated, wholly or in part, so the loss has no minimum: larger weights always lower it.
advice-unbounded = There is a direction in which the function improves without end, so no point is best.
advice-domain = A step leads to where the function, its slope or the schedule has no value.
advice-singular = The curvature is zero in some direction, to within rounding, so Newton's step is not defined.
advice-stalled = The search finds no place to stop along the step.
advice-unscaled = The features are unscaled: their sizes or offsets make the loss a narrow ravine.
advice-unscaled-network = The features are unscaled, and a network's first weights are made for sizes near 1.
advice-rate-high = The steps are too long, so they overshoot.
advice-rate-low = The rate is small, so the steps are short.
advice-ill-conditioned = The ground is a ravine, far more curved one way than another.
advice-kink = The loss has kinks, at which the gradient does not shrink.
advice-plateau = The run ends where the gradient is next to zero, and so has little to go by.
advice-saddle = The run comes to rest, but there are better points right beside it.
advice-loose-tol = The gradient is under tol, but the run is still short of where it would be zero.
advice-unfinished = The run ends before it has converged.
advice-overfit = The model overfits: its loss is far lower on the rows that it was fitted to than on the held-out ones.
advice-symmetric = A layer's units began alike, so they get the same steps and stay alike.
advice-dead = Every unit of one layer is dead, so the network gives the same output for all the fitted rows.
advice-large-target = The network does little or no better than a constant. Its first weights are made for features and a target of size near 1, and this target is far larger. standardize scales the features, and target takes a formula such as y/1000.
advice-vanishing = The gradient vanishes on its way back: at the start, the first layer gets under a hundredth of the last one's.
remedy-converges = With { $remedy } it converges in { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
remedy-reaches = With { $remedy } it reaches { $symbol } = { $loss } in { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
remedy-holdout = With { $remedy } the held-out loss is { $loss } after { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
remedy-played-on = Played on, it ends at step { $steps } ({ $result }).
remedy-race = Press b to race that against this run.
remedy-trying = Trying some remedies…
remedy-none = No remedy was found that does better than this run.
remedy-other-answer = The penalty or the constraints then act on other weights, so the answer is not the same one.
sweep-steps = steps
sweep-result = result
sweep-fastest = Best: γ = { $rate } converges in { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
sweep-furthest = None converged. Best: γ = { $rate } reaches { $loss } in { $steps } { $steps ->
        [1] step
       *[other] steps
    }.
sweep-none = No rate in this range finished.
sweep-empty = from must not be above to.
sweep-one-run = { $name }: a sweep tries one run with fixed settings.

## Checking

check-correct = Correct: { $cells } { $cells ->
        [1] cell agrees
       *[other] cells agree
    } with the run.
check-mistake = First mistake: at t = { $t }, { $column } is { $given } but should be { $expected }.
check-also = Or else: { $cause }
check-factor-of-two = A factor of 2 is off: look at the derivative and at the rate.
check-convention = The whole table is right under { $setting }.
cause-loss-factor = A factor of 2 is off: see whether the loss divides by N or by 2N.
cause-missing-mean = The sum over the rows was not divided by N.
cause-sign = A sign is reversed: descent steps against the gradient.
cause-sequential-update = One parameter was updated before the other's gradient was taken. Update all at once.
cause-no-bias-correction = Adam's bias correction, the division by 1 − β^k, is missing.
cause-no-activation-slope = The activation's slope f′(z) is missing: each δ is multiplied by it on the way back.
cause-updated-weights = δ went back through weights that were already updated. Use the old ones until every gradient is known.
cause-missing-bias = The biases were left out of the sums z.
cause-arithmetic = None of the usual slips gives that number, so look at the arithmetic.
cause-truncated = The number was cut short instead of rounded.
cause-not-a-number = The cell must hold a number.
cause-unfinished = The cell is still to be filled in.
cause-other-start = The start is not the one that was set.
cause-few-decimals = The number has fewer decimals than were asked for.
check-blank = { $cells } { $cells ->
        [1] cell is
       *[other] cells are
    } still blank.
check-untouched = only the start is filled in.
check-empty = there are no numbers to check.
check-no-header = the table needs a first line that names its columns, from { $columns }.
check-unknown-column = "{ $name }" is not a column of this problem, which has { $columns }.
check-order = the steps must be in rising order.
check-step-number = a step is a whole number up to { $limit }, not "{ $text }".
check-too-many-cells = there are more cells than the { $width } columns. With decimal commas, separate cells by semicolons.
check-needs-rate = lr: give the learning rate that the table was worked with.
check-needs-start = start: give the start, or write every parameter in the table's first row.
check-run-ends = the run itself cannot go past step { $t }, but the table does.
check-from-worksheet = Using the settings written in the worksheet: { $command }
check-bad-command = the command written in the worksheet cannot be read; give the settings yourself.
check-unfinished = Unfinished: nothing is wrong before t = { $t }, where { $column } is missing.
check-units-need-one-row = a unit's z, a and δ can be checked only where a step uses one row (one point, or --batch 1), in a network of at most 12 units.
worksheet-title = Worksheet
worksheet-many-points = The { $rows } rows are too many to list. They are those of: { $command }
worksheet-points = Data: { $points }
worksheet-rule = Each step, with g the gradient, k counting from 1 and any state starting at 0: { $rule }
worksheet-batches = A row's gradient and loss are those of its batch alone, and N is the size of that batch.
worksheet-network = w2_3_1 weighs input 1 in unit 3 of layer 2. That unit has the bias b2_3, the sum z2_3, the output a2_3 and δ2_3 = ∂ℓ/∂z2_3. The last layer has no activation.
worksheet-instructions = Fill in each row, then check it with: gradus check FILE
worksheet-keys = Type in the cells. Tab or arrows move, Enter checks, Esc closes.
worksheet-too-wide = the worksheet on the screen holds at most { $limit } parameters.
list-empty = there are no names in it.
list-no-name = the name is missing.
list-long-name = a name may have at most { $limit } characters.
list-too-long = a class may have at most { $limit } names.
list-twice = "{ $name }" is on lines { $first } and { $second }. Give each student a name of their own, in the first column or in one headed "name".
homework-student = Student: { $name }
homework-instructions = Fill in each row to { $decimals } { $decimals ->
        [1] decimal
       *[other] decimals
    }. You may go on from the numbers in your table, but round nothing else.
homework-one-run = homework has one run, and this is a race of several.
homework-too-large = homework has 1 to { $steps } steps, and at most { $parameters } parameters and { $rows } rows of data.
homework-not-exact = a sheet lists its data to five digits, and this data needs more. Use rounder numbers, and no standardize.
homework-no-convergence = lr: with this rate, none of the numbers that were tried converge. Lower it, or leave it out.
homework-no-numbers = no whole or half numbers were found from which this problem converges, with a first step that shows in { $decimals } decimals.
homework-too-few = only { $count } different sheets that converge were found. Leave out lr, or give the problem more points or parameters.
homework-exists = { $folder } holds the key to other homework, which may have been handed out. Choose another folder.
homework-in-the-way = { $path } is there already, so nothing was written. Move it, or choose another folder.
homework-written = Wrote { $count } { $count ->
        [1] sheet
       *[other] sheets
    } into { $folder }. To print them all, open { $printable }.
homework-keep = Keep { $key } and { $answers } to yourself.
marks-student = student
marks-score = score
marks-cause = cause
marks-note = note
marks-place = First at t = { $t }, in { $column }.
marks-unknown = No student's name was found on this file or in it. Put one in its name.
marks-numbers-of = Worked on the numbers of { $name }.
marks-one-number-from = It fits the numbers of { $name } better, though one slip could have led there.
marks-passed-over = Also handed in, and not counted: { $files }
marks-summary = Marked: { $marked } of { $students }. With full marks: { $full }.
marks-slips = First slips, from the commonest: { $slips }.
marks-no-key = { $folder } has neither the key that assign writes nor a class's record.
marks-too-many = at most { $limit } files can be marked at once.
marks-not-a-file = this is not an ordinary file.
marks-not-homework = files and --feedback are for homework, and this folder has a class's record.
marks-days = days
marks-minutes = minutes
marks-answered = polls
marks-right = right
marks-goals = goals
marks-solutions = solutions seen
marks-class-summary = Days of class: { $days }. Polls with a right answer: { $polls }. Goals set: { $goals }.
marks-poll = { $column } ({ $question }): the answer is { $answer }; right: { $right } of { $count }.
marks-poll-unmarked = { $column } ({ $question }): not marked; answers: { $count }.
marks-goal = { $column } ({ $line }): done by { $count }.
feedback-score = Score: { $percent }%
feedback-nothing = No work was handed in.
feedback-unreadable = The file could not be read: { $reason }
feedback-other-numbers = This table was worked on another student's numbers, not on those that you were given.
feedback-follows = The later cells follow rightly, and earn their marks.
feedback-more-wrong = { $count } more { $count ->
        [1] cell earns
       *[other] cells earn
    } no marks.
feedback-unfinished = The table is also unfinished.

## The screen

screen-too-small = Enlarge to { $width }x{ $height }. q quits.
header-paused = paused
header-playing = playing { $speed }/s
header-playing-max = playing
header-computing = computing
header-epoch = epoch { $epoch }
status-starting = at the start
status-converging = converging
status-crawling = crawling
status-improving = improving
status-overshooting = overshooting
status-cycling = cycling
status-diverging = diverging
status-wandering = wandering
status-sampling = first epoch
status-converged = converged
status-overfitting = overfitting
table-title = Iterations
table-title-of = Iterations: { $run }
table-more-columns = { $count } more { $count ->
        [1] column
       *[other] columns
    } if wider
panel-title = Hyperparameters
panel-more = { $count } more
panel-lr = rate
panel-steps = steps
panel-layer = {"  "}layer { $number }
panel-automatic = { $rate } (auto)
panel-rate-now = { $rate } → { $now }
gauge-best = best { $rate }
gauge-limit = limit { $rate }
gauge-local-limit = local limit { $rate }
gauge-none = No fixed limit here.
gauge-try-sweep = Press s to try rates.
gauge-hidden = The best rate is hidden.
forecast-cycles = will repeat a cycle
forecast-diverges = will diverge
forecast-early = { $steps ->
        [1] stops early in 1 step
       *[other] stops early in { $steps } steps
    }
forecast-halts = { $steps ->
    [1] gets stuck after 1 step
       *[other] gets stuck after { $steps } steps
    }
forecast-unfinished = { $steps ->
    [1] not converged in 1 step
       *[other] not converged in { $steps } steps
    }
forecast-converges = { $steps ->
    [1] converges in 1 step
       *[other] converges in { $steps } steps
    }
zone-crawls = crawls
zone-stable = stable
zone-safe = safe
zone-best = near best
zone-overshoots = overshoots
zone-cycles = cycles
zone-diverges = diverges
zone-under-limit = under limit
zone-over-limit = over limit
footer-projected = → projected: { $value }
pane-explain = The step from t = { $from } to t = { $to }
pane-summary = Diagnosis
banner-changed = Changed from the example; R restores it.
menu-title = Examples and lessons
menu-lesson = Lesson: { $title }
notice-converged = Converged at step { $steps }. Space steps on; d says more.
notice-steps = Reached step { $steps }. Space steps on; d says more.
notice-early = Stopped early at step { $steps }. Space steps on; d says more.
notice-history-full = The history is full: it keeps { $steps } steps or { $mebibytes } MiB. r restarts.
notice-hidden = That would give away the hidden answer.
notice-mouse-on = Mouse on: click to start there, drag the gauge, wheel to zoom. M frees it.
notice-mouse-off = Mouse off: text can be selected again.
notice-forecast-on = Forecast on: the faint path is where these settings lead.
notice-forecast-off = Forecast off.
notice-no-pixels = This terminal has not said that it shows images, so charts stay in characters.
notice-slow-link = The link is too slow for pixels, so charts are now in characters. Press g to switch.
notice-speed = Speed: { $speed } steps a second.
notice-speed-max = Speed: unlimited.
prompt-answer = Your prediction:
prompt-vote = Your answer:
prompt-goto = goto takes a step, such as goto 50.
prompt-needs = { $command } needs a name after it.
prompt-one-run = There is only one run; add another with vs.
prompt-teacher-only = { $command } is for the teacher of a class (gradus serve).
ask-replace = { $path } exists. Replace it? (y/n)
ask-leave = Leave the class? (y/n)
ask-end-class = End the class for everyone? (y/n)
ask-remove = Remove { $name } from the class? (y/n)
ask-admit = Is the student at { $address } really { $name }? They would get that name's copy and marks. (y/n)

## Charts

chart-loss-word = Loss
chart-slice = { $quantity } against { $parameter }
chart-contour = { $quantity } over { $first }, { $second }
chart-surface = { $quantity } as a surface
chart-time = { $quantity } over time
chart-rate = Learning rate over time
chart-sweep = Result against the rate
chart-data = Data and model
chart-boundary = Data and boundary
chart-predicted = Predicted against actual
chart-scores = Each row's score
chart-margins = Each row's margin over the other classes
chart-network = Network
chart-weights = Weights
chart-gradient = Gradient over time
chart-gradient-layers = Each layer's gradient
chart-principal = { $quantity } in the path's plane
chart-holds = holds { $percent }% of the path to t = { $step }
chart-strongest = strongest weights only
chart-first-and-last = first layer; dashed: last
chart-peaks = the batches' peaks
chart-dashed-held-out = dashed: held out
chart-plus-held-out = + held out
chart-with-held-out = { $fitted }; held out: { $held }
axis-weight = weight
axis-rows-held-out-last = fitted, then held out
chart-computing = computing…
chart-out-of-view = t = { $t } is off the chart; w fits
chart-model-out-of-view = h(x) is off the chart
chart-sample = from { $size } of { $rows } rows
chart-slice-at = slice at { $values }
chart-slice-through = slice through the present point
chart-unequal = unequal scales
chart-log = log scale
chart-height = height: { $symbol }, { $low } to { $high }
chart-height-log = log height: { $symbol }, { $low } to { $high }
chart-accuracy = { $right } of { $of } right
chart-share-right = { $share } right
chart-picked = γ = { $rate }: { $result }, t = { $steps }, { $loss }
chart-picked-best = best γ = { $rate }: { $result }, t = { $steps }
axis-steps = steps
axis-epochs = epochs
axis-rows = rows seen
axis-predicted = h
legend-now = now
legend-next = next
legend-forecast = forecast
legend-ghost = earlier
legend-tangent = tangent
legend-minimum = minimum
legend-maximum = maximum
legend-lowest = lowest in view
legend-highest = highest in view
legend-local-minimum = local minimum
legend-local-maximum = local maximum
legend-momentum = momentum
legend-gradient-part = gradient's part
legend-unprojected = unprojected
legend-infeasible = infeasible
legend-constraint = constraint
legend-residual = residual
legend-margin = margin
legend-violates = inside margin
legend-wrong = wrong
legend-batch = batch
legend-perfect = perfect fit
legend-full-loss = all rows
legend-batch-loss = each batch
legend-planned = to come
legend-worse = worse
legend-fitted = fitted
legend-fitted-rows = fitted rows
legend-held-out = held out
legend-held-out-loss = held { $loss }
legend-best-step = best step
legend-boundary = boundary
legend-followed = worked row
legend-first-layer = layer 1
legend-clip = clip c
legend-dead = dead
legend-saturated = saturated
chart-dead-units = dead: { $count }
chart-saturated-units = saturated: { $count }
legend-zeros = { $zeros } of { $weights } exactly zero

## Keys

key-name-space = Space
key-step = one step forward
key-back = one step back
key-epoch = to the epoch's end
key-play = play or pause
key-speed = slower, faster
key-ends = first, last row
key-page = ten rows back, on
key-select = pick a hyperparameter
key-tune = raise, lower it
key-type = type its value
key-restart = restart with these values
key-restore = back to the opening scene
key-hide = hide the answer
key-forecast = forecast on or off
key-enlarge = chart on the whole screen
key-view = next chart
key-explain = the step's arithmetic
key-summary = diagnosis and advice
key-sweep = try many rates
key-axes = other axes
key-parameter = pick a parameter
key-row = pick the worked row
key-anchor = slice through this point
key-scale = linear or log scale
key-focus = next run of the race
key-fractions = exact fractions
key-zoom = zoom in, out
key-fit = fit the whole path
key-look = arrows pan or turn
key-move-start = arrows move the start
key-mouse = mouse on or off
key-glyphs = pixels or characters
key-language = English, español, português
key-open = examples and lessons
key-prompt = any setting or command
key-help = this help
key-close = close
key-quit = quit
key-proceed = answer, or next page
key-turn = page back, skip on
key-hint = a hint
key-follow = teacher's run or yours
key-hand = raise or lower your hand
key-roster = the class roster
hint-step = step
hint-back = back
hint-play = play
hint-tune = tune
hint-restart = restart
hint-view = view
hint-explain = explain
hint-open = open
hint-enlarge = big chart
hint-help = help
hint-close = close
hint-quit = quit
hint-proceed = go on
hint-turn = pages
hint-hint = hint
hint-follow = follow
hint-hand = hand
hint-roster = roster
hint-pan = move
hint-zoom = zoom
hint-nudge = move the start
hint-pick = pick
hint-take = use this rate
hint-scroll = scroll
hint-parameter = weight
hint-row = row
hint-choose = open
hint-show = put on show
hint-attend = attend to
hint-remove = remove
help-title = Keys
help-prompt = After ":" type any setting (lr=0.05, function=x^4, vs optimizer=adam) or goto 50, save FILE, export FILE, lesson NAME, check, drop (a run). Tab completes.
help-class = For the class: assign TEXT (hand out this scene; it may end in a goal, such as status=converged within=5), recall (call everyone back), poll (ask for the next step), poll QUESTION (for a number), poll QUESTION | ONE | ANOTHER, reveal ANSWER, say TEXT, show NAME, admit NAME, remove NAME.
help-symbols = t is the step, θ the parameters, L the loss, ∇L its gradient, γ the learning rate, h the model and N the number of rows. θ⁽³⁾ is θ at step 3. The limit under the rate is 2 over the greatest curvature.

## Lessons

lesson-heading = { $title } · { $page }/{ $pages }
lesson-predict = Predict { $cell } at t = { $t }: press Enter and type it.
lesson-your-turn = Your turn. t gives a hint.
lesson-answer-first = Predict first (Enter), or skip this page with the "." key.
lesson-right = Right.
lesson-wrong = Not { $answer }.
lesson-try-again = Enter tries again; t gives a hint.
lesson-goal-met = Done.
lesson-go-on = Enter goes on.
lesson-see-rule = The rule is at the foot of the screen, and e writes it all out.
lesson-then = { $first } and then { $second }
lesson-solution = One way: type { $lines }
lesson-finished = That was the last page. o opens the examples.
lesson-unknown = there is no lesson "{ $name }"; gradus list shows them all.
lesson-no-pages = a lesson needs at least one page.
lesson-two-tasks = a page may have predict or goal, not both.
lesson-empty-goal = a goal needs at least one condition.
lesson-holdout-needs-data = a goal on held-out rows needs a page with data.
goal-count = a whole number is needed here, not "{ $text }". The goal must end the line.
goal-unknown = "{ $name }" is not a condition of a goal, which has { $names }.
goal-needs-classes = a goal on accuracy needs a problem with classes.
goal-share = an accuracy is a share from 0 to 1, such as 0.9.
goal-met-already = this run meets that goal already, so there would be nothing to do.
goal-status = { $status }
goal-loss = a loss under { $bound }
goal-holdout-loss = a held-out loss under { $bound }
goal-accuracy = at least { $percent }% right
goal-holdout-accuracy = at least { $percent }% right on the held-out rows
goal-near = within { $distance } of ({ $point })
goal-uses = with { $settings }
goal-after = not before step { $t }
goal-within = by step { $t }
goal-within-epochs = by epoch { $epoch }

## The classroom

class-following = You see the teacher's run. Step or tune to get a copy of your own.
class-own = You see your own copy. f follows the teacher.
class-assigned = The teacher handed you this scene to work on.
class-following-shown = You see { $name }'s run, which the teacher is showing.
class-set-aside = This is a new copy. :earlier brings back the one that you had.
class-no-earlier = there is no earlier copy.
class-recalled = The teacher called everyone back. f returns to your copy.
class-handed-out = Everyone now has a copy of this scene.
class-called-back = Everyone follows you again; their copies are kept.
class-present = { $count } here
class-showing = Showing { $name }'s run. :recall returns to yours.
class-join = ssh -p { $port } yourname@{ $host }
class-passcode = passcode { $passcode }
class-passcode-set = passcode as set in GRADUS_PASSCODE
class-fingerprint = Host key: { $fingerprint }
class-local-only = Only this machine can join. To open it to the room: --listen 0.0.0.0:{ $port }
class-cannot-listen = cannot listen on { $address }
class-bad-key = this is not a usable OpenSSH key: { $reason }
class-empty-passcode = GRADUS_PASSCODE is empty; unset it for a random one.
class-no-data-folder = there is no data folder to keep the host key in; give --host-key.
class-no-student = nobody here is called { $name }.
class-no-copy = { $name } is following you, and has no run of their own.
class-no-files = There are no files in a classroom.
class-full = This class is full ({ $limit } students).
class-only-the-app = This server offers only the gradus visualizer. Connect with plain ssh, from a terminal.
class-removed = The teacher removed you from the class.
class-ended = The class has ended.
class-left = You have left the class.
class-flooded = Too much input came at once, so the connection was closed.
class-too-large = In a classroom, a problem may have at most { $rows } generated rows and { $characters } typed characters.
class-too-many-parameters = In this class, a problem may have at most { $limit } parameters.
class-named = You are here as { $name }.
class-recorded = Recorded for the teacher: your name, address, times, answers, hints and runs.
class-not-recorded = No record of this class is kept after it ends.
class-claiming = You are here as { $name }, since { $wanted } has joined from elsewhere. If that was you, ask the teacher to let you in.
class-two-copies = You have two copies now; :earlier swaps them.
class-copy-not-built = Your copy could not be built again just now.
class-replaced = You have joined from another terminal, so this one is closed.
class-fault = A fault in gradus ended this connection. The class goes on, and you can join again.
class-following-briefly = You see the teacher's run.
class-teacher-away = The teacher's terminal is not connected. You can work on.
class-hand-raised = Your hand is up; "!" lowers it.
class-hands = { $count } { $count ->
        [1] hand is
       *[other] hands are
    } up.
class-claims = { $count } { $count ->
        [1] asks
       *[other] ask
    } for a name from another address.
class-see-roster = k shows who.
class-announcement = Teacher: { $line }
class-said = Everyone sees that line until you type :say alone.
class-goal = Goal: { $goal }.
class-goal-missed = Not with this run; r starts again.
class-done-count = Done: { $count }.
class-handed-out-no-goal = Everyone now has a copy of this scene with your words, and no goal to be judged by.
class-off-assignment = This is not the scene that was handed out. :assignment opens that again.
class-no-assignment = nothing is handed out just now.
class-students-only = that is for a student in a class with a teacher.
class-text-too-long = that may have at most { $limit } characters.
class-not-here = { $name } is not here.
class-shut-out = { $name } is removed until the class ends, or until you :admit them.
class-readmitted = { $name } can join again.
class-admitted = { $guest } is now { $name }.
class-no-claim = nobody is waiting to be let in as { $name }.
class-several-claims = several ask to be { $name }. Name one of { $guests }.
class-own-passcodes = your own passcode
class-print-passcodes = To print the passcodes: gradus passcodes { $folder }
class-list-needs-record = a class list needs a record to keep its passcodes in; give --record.
class-no-list = there is no class list here yet; give --students.
class-lesson-and-settings = a lesson has settings of its own, so --{ $name } cannot go with --lesson.
class-lesson-twice = two lessons are called { $name }; give each file a name of its own.
passcodes-login = login
passcodes-passcode = passcode
attach-none = no class of yours with a teacher is running on this machine.
attach-several = several classes are running. Give the port of one: { $classes }
attach-broken = the class's process has stopped.
attach-resume = To go on with the class that stopped: gradus serve --record { $folder }
attach-moved = The class goes on without this terminal. gradus attach returns to it.
attach-moved-from-home = The class goes on without this terminal, which you may close. Enter brings it back here.
attach-impossible = gradus attach will not find this class: { $reason }
record-place = Record: { $folder }
record-farewell = For attendance, polls and goals: gradus marks { $folder }
record-resumed = The class goes on from its record.
record-torn = The record's last entry was cut short, and is left out; all before it is kept.
record-damaged = These lines of the record could not be read, and are passed over: { $lines }.
record-not-one = this is not a class's record.
record-in-use = a class is running with this record. gradus attach returns to it.
record-trouble = The record cannot be written: { $reason } All that came before is safe, and the rest is written once it can be.
record-mended = The record is written again, and nothing is missing from it.
record-unfinished = the record's last entries were not written
record-none = This class has no record, so give --record: { $reason }
record-no-data-folder = there is no data folder.
record-piped = its data came from standard input.
record-scene-lost = the record's scene could not be opened
record-give-settings = To open with another, give its settings.
record-lesson-lost = The lesson { $name } could not be opened; give it again with --lesson.
poll-voted = Your answer, { $vote }, is in. Type another to change it.
poll-may-leave = { $instruction } Once you step or tune, you can no longer answer.
poll-left = You have worked on, so you can no longer answer.
poll-teacher = { $count } { $count ->
        [1] answer
       *[other] answers
    }. { $way }
poll-reveal-cell = Space takes the step, and shows them.
poll-reveal-number = :reveal with the right number shows them.
poll-reveal-choice = :reveal with the right letter shows them.
poll-right = Your answer, { $vote }, is right.
poll-wrong = You said { $vote }; the answer is { $answer }.
poll-yours = You said { $vote }.
poll-no-vote = You gave no answer.
poll-tally = Right: { $right } of { $count }. Esc puts this away.
poll-count = Answers: { $count }. Esc puts this away.
poll-wait = A poll is open, so the run waits for the teacher.
poll-called = The teacher has opened a poll. When it is over, f returns to your copy.
poll-too-late = The poll had ended, so that answer does not count.
poll-still-open = a poll is open. End it with :reveal, or withdraw it with :poll alone.
poll-none = no poll is open.
poll-withdrawn = The poll is withdrawn, and nobody is marked on it.
poll-run-changed = The run has changed, so the poll on its next step is withdrawn.
poll-choices = a poll has 2 to { $limit } choices: poll Which way? | up | down
poll-letter = the answer is a letter from A to { $last }.
poll-outcome = At t = { $t }, { $cell } = { $value }. The class said:
poll-others = others
poll-cell = Poll: what is { $cell } at t = { $t }?
poll-own = Poll: { $question }
poll-answered = Poll: { $question } The answer is { $answer }. The class said:
poll-ask-number = Type a number, then Enter.
poll-ask-letter = Type a letter, then Enter.
roster-title = Class · { $present } of { $count } here
roster-name = name
roster-sees = sees
roster-status = run
roster-following = your run
roster-own = own copy
roster-away = away
roster-removed = removed
roster-absent = not come
roster-signs = state
sign-claims = asks to be { $name }
sign-hand = hand up
sign-wrong = wrong
sign-solution = saw the solution
sign-hint = took a hint
sign-idle = idle { $minutes } min
sign-no-answer = no answer
sign-trying = trying
sign-reading = reading
sign-answered = answered
sign-right = right
sign-done = done
class-busy = The server is too busy just now; try again in a moment.
class-memory-full = The class's memory is full, so there is no room for that now.
class-no-suspend = Ctrl-Z would freeze the whole class, so it is off.
class-key-malformed = this is not a public key, so the line is passed over.
class-key-kind = gradus cannot use a key of this kind ({ $kind }). Make one with: ssh-keygen -t ed25519
class-key-limited = this key is not let in, since gradus cannot honour its option { $option }.
class-key-encrypted = a host key cannot have a passphrase.
class-new-passcode = { $name } is removed. To keep them out, the passcode is now { $passcode }; everyone else stays.
class-other-addresses = If students cannot reach that address, try: { $addresses }
class-no-network = This machine has no network address, so nobody else can join yet.
class-passcode-changed = The passcode has changed. Join again with the new one.
class-keys-refused = { $count ->
        [1] One key is not let in.
       *[other] { $count } keys are not let in; the terminal lists them after the class. The first:
    } { $first }
class-key-not-private = this is not a private key in OpenSSH's format.
