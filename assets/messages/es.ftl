## General

within = { $context }: { $message }
did-you-mean = ¿Quisiste decir { $name }?

## Formulas

formula-call = esta función se escribe { $form }.
formula-character = "{ $text }" no tiene sentido en una fórmula.
formula-comma-hint = En una fórmula la coma separa; escribe los decimales con punto, como 0.5.
formula-declared-twice = { $name } se declara dos veces.
formula-ends-early = la fórmula termina antes de tiempo: falta un número o un nombre.
formula-name-hint = Escribe un producto con *, o declara un nombre largo, como en f({ $word }) = …
formula-needs-brackets = esto se puede leer de dos maneras. Añade paréntesis: { $whole } o { $part }.
formula-needs-comparison = aquí hace falta una comparación, con <=, >= o =.
formula-no-parameters = la fórmula no tiene ningún parámetro que cambiar.
formula-not-constant = aquí hace falta un número, y { $name } no lo es.
formula-number = "{ $text }" no es un número que se pueda usar.
formula-one-comparison = if admite una sola comparación; anida otro if para la segunda.
formula-operator-hint = Pon delante un operador, como *.
formula-too-deep = una fórmula puede tener como máximo { $limit } niveles anidados.
formula-too-long = una fórmula puede tener como máximo { $limit } caracteres.
formula-unclosed = esto no se cierra: falta un { $symbol }.
formula-unexpected = "{ $text }" no encaja aquí.
formula-unknown-name = { $name } no está entre los nombres ({ $names }).
formula-unknown-word = "{ $word }" no es una función ni un nombre conocido.

## Settings

setting-unknown = no existe el ajuste "{ $name }".
setting-takes = admite { $kind }, no "{ $text }".
takes-flag = true o false
takes-positive = un número mayor que 0
takes-non-negative = un número de 0 en adelante
takes-below-one = un número desde 0 y menor que 1
takes-count = un entero de { $least } en adelante, sin separador de miles
takes-choice = uno de { $names }
takes-text = un valor
takes-or = { $kind } (o { $word })
setting-unused = { $name }: ninguna ejecución usa este ajuste.
setting-needs = Se usa con: { $what }.
setting-needs-linear = Va con un modelo lineal o una red, sobre datos.
setting-needs-minimised-fit = Va con datos, y sin maximize.
setting-needs-drawn-weights = Va con hidden, cuando no se da start.
setting-not-hyper = { $name } no es un hiperparámetro, así que no puede cambiar aquí.
at-form = admite un paso y sus cambios, como "5:lr=0.01", no "{ $text }".
setup-no-problem = indica un problema: function, points, data o generate.
setup-too-many-runs = vs: puede haber como máximo { $limit } ejecuciones a la vez.
setup-two-targets = una ejecución predeciría { $first } y otra { $second }. Indica la columna con --target.
setup-two-sources = indica { $first } o { $second }, no ambos.
setup-too-many-rates = at: estos cambios necesitarían más de { $limit } tasas automáticas. Indica lr.
example-unknown = no existe el ejemplo "{ $name }"; gradus list los muestra todos.
too-many-parameters = este problema tiene { $count } parámetros, y el límite es { $limit }.
network-too-large = hidden: una red { $shape } tiene { $count } parámetros, y el límite es { $limit }.
hidden-form = admite las neuronas de cada capa, de 1 a { $limit }, como 8,8 (o none), no "{ $text }".
hidden-too-deep = una red puede tener como máximo { $limit } capas ocultas.
init-form = admite xavier, he, zeros o una desviación de 0 en adelante, no "{ $text }".
softmax-needs-outputs = softmax necesita una salida por clase, y la fórmula de un modelo tiene una sola. Quita model, o usa hidden.
degree-too-high = puede ser como máximo { $limit }.
degree-too-many = con { $features } variables puede ser como máximo { $most }, o habría más de { $limit } productos.
classes-too-many = puede haber como máximo { $limit }, y no más que filas ({ $rows }).
holdout-leaves-nothing = reservar { $share } de las filas ({ $rows }) no deja ninguna para el ajuste.
worked-row-too-far = puede ser como máximo { $rows }, el número de filas de un paso.
start-length = admite { $expected } { $expected ->
        [1] número
       *[other] números
    }, para { $names }, pero recibió { $found }.
start-number = admite números o la palabra random, no "{ $text }".
start-no-value = la función o su pendiente no tiene valor en { $point }. Empieza en otro punto.
start-too-large = los números en { $point } ya superan 1e100. Empieza en otro punto.
constraints-infeasible = subject-to: no se encontró ningún punto que cumpla { $constraints }.
constraints-too-jagged = subject-to: gradus no puede proyectar sobre { $constraint }, que tiene más de { $limit } caras. Usa penalty (por ejemplo, 10).
constraints-kinked = subject-to: gradus no puede proyectar sobre { $constraint } desde este inicio, por sus esquinas. Usa penalty (por ejemplo, 10) o empieza dentro.
optimizer-cannot-project = { $optimizer } reescala el gradiente, y la proyección lo llevaría a un punto equivocado. Usa penalty (por ejemplo 10), o gd, momentum, nesterov o svrg.
optimizer-needs-batch = { $optimizer } necesita datos en lotes: indica también batch.
optimizer-needs-hessian = { $optimizer } trabaja con el hessiano, que se limita a { $limit } parámetros, y este problema tiene { $count }. Usa adam o gd.
l1-cannot-project = l1 no se puede combinar con la proyección sobre restricciones. Fija penalty (por ejemplo, 10).
line-search-needs-full-batch = la búsqueda lineal necesita todos los datos en cada paso: pon batch en full o line-search en none.
schedule-unknown = admite { $names }, o una fórmula en t y T, y "{ $name }" no lo es.
schedule-no-value = schedule: { $formula } es negativo o no tiene valor en t = { $t }.
model-no-feature = el modelo no usa ninguna variable. Las columnas son { $columns }.
view-unsuitable = este problema se puede dibujar como { $kind }.
figure-size = admite un ancho y un alto de { $least } a { $most }, como 800x600.
note-classes = Clases: { $positive } es +1, { $negative } es −1.
note-outputs = Clases, en el orden de las salidas: { $classes }.
note-parameters = Los parámetros del modelo son { $names }.
note-start-moved = El inicio violaba una restricción y se movió a ({ $point }).
note-upgraded = Este archivo es de gradus 0.1, así que conserva los valores por defecto de esa versión: { $settings }.

## What each setting does

setting-example = Un ejemplo incluido; gradus list los muestra
setting-setup = Un archivo de ajustes guardado
setting-function = Minimiza una fórmula, como "x^2 + 3y^2"
setting-data = Ajusta un modelo a un archivo CSV, de texto, xlsx u ods; - es la entrada estándar
setting-points = Ajusta un modelo a puntos escritos, como "1,2; 2,4"
setting-generate = Ajusta un modelo a datos sintéticos
setting-rows = Cuántas filas generar: 40, o 200 para circle, xor, moons y spiral
setting-classes = Cuántas clases tiene blobs o spiral; la pérdida es entonces softmax
setting-noise = La desviación del ruido generado
setting-decimal = El separador decimal de un archivo ambiguo
setting-sheet = La hoja de un libro, por nombre o posición
setting-skip = Salta las primeras N líneas del archivo
setting-target = La columna que se predice, por nombre o posición, o una fórmula como "log(precio)"
setting-features = Las columnas con que se predice, o fórmulas de ellas; el texto pasa a columnas 0/1
setting-ignore = Columnas que se dejan fuera
setting-degree = Usa todos los productos de las variables hasta este grado
setting-holdout = La fracción de las filas que se reserva fuera del ajuste, como 0.25
setting-split = Qué filas se reservan: sorteadas con la semilla, o las últimas
setting-model = Un modelo que no sea una recta, como "a*exp(b*x)"
setting-hidden = Una red con estas capas ocultas, como 8,8
setting-activation = Lo que cada neurona oculta hace con su suma
setting-init = Los pesos iniciales de una red: xavier, he (por defecto con relu), zeros o una desviación
setting-no-intercept = Omite el intercepto b, o todos los sesgos de una red
setting-standardize = Escala cada variable a media 0 y desviación 1
setting-loss = Cómo se mide el error de una predicción
setting-positive = La etiqueta que cuenta como +1
setting-maximize = Sube en vez de bajar
setting-subject-to = Una restricción, como "x^2+y^2<=1"; se puede repetir
setting-start = Los parámetros iniciales, como 1,-2; un número para todos; o random
setting-seed = Decide las filas, el inicio y los datos aleatorios
setting-lr = La tasa de aprendizaje; auto elige una redonda que desciende
setting-optimizer = La regla de actualización
setting-momentum = La parte de la velocidad que se conserva en cada paso
setting-momentum-form = Qué convención sigue el momento
setting-eps = El número pequeño que evita dividir entre cero
setting-eps-inside = Pone eps dentro de la raíz cuadrada
setting-rho = Cuánto recuerda RMSProp los gradientes al cuadrado
setting-beta1 = Cuánto recuerda Adam los gradientes
setting-beta2 = Cuánto recuerda Adam los gradientes al cuadrado
setting-weight-decay = Cuánto encoge AdamW los parámetros
setting-schedule = Multiplica la tasa: constant, inverse, exponential, step, cosine, warmup o una fórmula en t y T
setting-horizon = La T del programa de la tasa; normalmente, la duración
setting-line-search = Elige la tasa de nuevo en cada paso
setting-batch = Filas que usa cada paso, o full
setting-order = El orden en que los lotes toman las filas
setting-delta = Dónde la pérdida de Huber pasa de cuadrática a recta
setting-l2 = Suma (λ/2)‖w‖², que mantiene pequeños los pesos
setting-l1 = Suma λ₁‖w‖₁, que puede dejar pesos exactamente en cero
setting-clip = Acorta el gradiente a esta longitud cuando es más largo
setting-penalty = Penaliza las restricciones violadas en vez de proyectar
setting-steps = Se detiene tras tantos pasos
setting-epochs = Se detiene tras tantas pasadas por los datos
setting-tol = Detenerse cuando el gradiente sea así de corto; auto decide sin depender de las unidades
setting-patience = Se detiene cuando la pérdida de validación se ha medido tantas veces sin mejorar su mínimo
setting-at = Cambia hiperparámetros desde un paso, como "5:lr=0.01"; se puede repetir
setting-vs = Añade otra ejecución a la carrera, como "optimizer=adam lr=0.1"; se puede repetir
setting-view = El gráfico que se muestra
setting-axes = Los parámetros de los ejes del gráfico
setting-worked-row = Qué fila del paso sigue el cálculo detallado de una red
setting-worked-weight = Qué peso sigue, como w2_1_3
setting-zoom = Amplía los gráficos de parámetros; con menos de 1 se ve más
setting-scale = La escala del eje de la pérdida
setting-speed = Pasos por segundo, o max
setting-lang = El idioma
setting-glyphs = Con qué se dibujan los gráficos
setting-color = Si se usa color
setting-output = Escribe en este archivo
setting-format = La forma de la salida
setting-every = Conserva una de cada N filas, y la última
setting-last = Conserva solo la última fila
setting-digits = Decimales que muestra una tabla
setting-explain = Desarrolla las cuentas de cada paso
setting-fractions = Muestra fracciones exactas mientras sean cortas
setting-worksheet = Imprime el problema con una tabla vacía, para gradus check
setting-play = Arranca el temporizador de inmediato
setting-from = La tasa más baja que se prueba
setting-size = El ancho y el alto de la figura, en píxeles (puntos en PDF)
setting-title = El título de la figura
setting-theme = El fondo de la figura
setting-to = La tasa más alta que se prueba
setting-listen = La dirección de escucha; 0.0.0.0:2222 la abre al aula
setting-headless = Funciona como servicio, sin pantalla del docente
setting-host-key = La clave privada del servidor; se crea si falta
setting-authorized-keys = Claves públicas que entran sin el código
setting-max-students = Cuántos pueden conectarse a la vez
setting-record = Dónde se guarda el registro de la clase; si ya hay uno, se reanuda
setting-lesson = Una lección que se ofrece; la clase empieza con la primera
setting-end-after = Los minutos que dura una clase sin docente ni estudiantes
setting-students = La lista de la clase: un nombre por línea, o una tabla
setting-decimals = Los decimales a los que deben redondear
setting-feedback = Escribe además un texto para cada estudiante en esta carpeta

## The command line

command-gradus = Mira el descenso de gradiente paso a paso. Sin comando, abre el visualizador.
command-run = Imprime la tabla de iteraciones
command-sweep = Prueba un rango de tasas de aprendizaje
command-check = Busca el primer error de una tabla hecha a mano
command-plot = Guarda un gráfico como SVG, PNG, PDF o GIF animado
command-lesson = Abre una lección guiada
command-serve = Abre el visualizador y deja entrar a una clase por SSH
command-attach = Vuelve a una clase tuya que sigue en marcha
command-passcodes = Imprime el usuario y el código de cada estudiante, para repartirlos
command-assign = Escribe una hoja de tarea para cada estudiante, con sus propios números
command-marks = Imprime una fila por estudiante, de una tarea o del registro de una clase
command-list = Lista los ejemplos y las lecciones
command-completions = Imprime el autocompletado para un shell
command-man = Imprime la página de manual
cli-usage = Uso:
cli-commands = Comandos
cli-options = Opciones
cli-settings = Ajustes
cli-default = (por defecto: { $value })
cli-help = Muestra esta ayuda
cli-version = Muestra la versión
cli-table = La tabla que se revisa; - es la entrada estándar
cli-lesson = Una lección incluida o un archivo; sin ella, sigue donde lo dejaste
cli-shell = bash, zsh, fish, powershell o elvish
cli-class = Qué clase, si hay varias en marcha: su puerto o su registro
cli-record-folder = El registro de la clase, como en serve --record
cli-homework-folder = Dónde se escriben las hojas y tu clave
cli-marks-folder = La carpeta que escribió assign, o la de serve --record
cli-handed-in = Los archivos entregados, o carpetas con ellos; si no hay, los de sheets
cli-missing = falta { $word }.
cli-needs-value = { $word } necesita un valor.
cli-unexpected = "{ $word }" no se espera aquí.
cli-see-help = Consulta gradus --help.
cli-needs-terminal = este comando necesita una terminal.
cli-terminal = la terminal
cli-not-in-csv = CSV solo lleva los números; usa otro formato con explain o fractions.
cli-too-many-digits = admite como máximo { $limit }.
list-examples = Ejemplos (gradus --example NOMBRE)
list-lessons = Lecciones (gradus lesson NOMBRE)

## Data

data-note = Se predice { $target } a partir de { $features }, con { $rows } { $rows ->
        [1] fila
       *[other] filas
    }.{ $unused ->
        [0] {""}
       *[other] {" "}Sin usar: { $columns }.
    }{ $skipped ->
        [0] {""}
       *[other] {" "}Filas omitidas por una celda vacía: { $skipped }.
    }{ $ignored ->
        [0] {""}
       *[other] {" "}Líneas tomadas como título, total o pie: { $lines }.
    }
data-place = línea { $line }, columna { $column }
data-not-a-number = "{ $text }" no es un número.
data-no-header = No se halló encabezado, así que la primera fila son datos.
data-mostly-skipped = Se omitió la mayoría de las filas: excluye una columna casi vacía con --target y --features.
data-ambiguous = "{ $text }" puede ser { $small } o { $large }. Indica el separador decimal con --decimal comma|point.
data-stray-comma = "{ $text }" lleva coma decimal, pero esta columna se lee con punto. Corrígelo, o consulta --decimal.
data-stray-point = "{ $text }" lleva punto decimal, pero esta columna se lee con coma. Corrígelo, o consulta --decimal.
data-misshapen = la línea { $line } no tiene las { $width } celdas de la tabla. ¿Hay un separador, o una coma decimal, dentro de una celda sin comillas?
data-open-quote = las comillas antes de "{ $text }" no se cierran.
data-binary = esto no es una tabla en texto, xlsx u ods. Guárdala como CSV (UTF-8) y vuelve a intentarlo.
data-empty = no contiene nada.
data-no-rows = no tiene filas de números.
data-no-complete-rows = a todas las filas les falta una celda en alguna columna usada. Elige otras con --features.
data-too-large = los datos pueden tener como máximo 2 GiB y 100 millones de celdas.
data-unreadable = no se puede leer: { $reason }
data-no-column = no existe la columna "{ $name }". Las columnas son { $columns }.
data-no-sheet = no existe la hoja "{ $name }". Las hojas son { $sheets }.
data-no-sheets = se indicó sheet, pero esto no es un libro de hojas.
data-no-target = no queda ninguna columna que sirva de objetivo, entre { $columns }.
data-no-features = no hay ninguna columna numérica para predecir { $target }, entre { $columns }.
data-no-features-hint = Para una columna de etiquetas usa --loss logistic; en una de números, quita las unidades.
data-target-as-feature = { $column } es el objetivo, así que no puede ser también una variable.
data-feature-twice = { $column } aparece dos veces.
data-constant = { $column } nunca varía, así que no se puede escalar. Déjala fuera con --ignore.
data-not-two-classes = esta pérdida necesita dos etiquetas, y { $column } tiene { $labels }. Usa --loss softmax, o indica cuál es +1 con --positive.
data-one-class = un clasificador necesita al menos dos clases, y { $column } solo tiene { $label }.
data-too-many-classes = { $column } tiene más de { $limit } valores distintos: son demasiadas clases. Indica otra columna con --target.
data-too-many-labels = { $column } es texto con más de { $limit } etiquetas distintas, demasiadas para dar una columna a cada una.
data-all-labels-differ = { $column } es texto distinto en cada fila, así que no sirve para predecir. Si contiene números, quita las unidades.
data-one-label = { $column } solo tiene la etiqueta { $label }, así que no sirve para predecir.
data-one-fitted-label = { $column } solo tiene la etiqueta { $label } en las filas del ajuste, así que no sirve para predecir.
data-text-in-formula = { $formula } necesita números, y { $column } es texto.
data-formula-constant = "{ $formula }" no usa ninguna columna.
data-undefined = { $formula } no tiene un valor finito en la línea { $line }.
points-undefined = { $formula } no tiene un valor finito en el punto { $line }.
data-held-out = Filas reservadas para validación: { $held }. Filas del ajuste: { $fitted }, que se numeran entre sí.
data-unseen-classes = Ninguna fila del ajuste es de estas clases, así que no se pueden aprender: { $classes }.
data-only-centred = Centradas sin escalar, porque no varían en las filas del ajuste: { $features }.
data-text-columns = El texto solo se usa si se pide ({ $columns }): --features lo incluye, y --loss softmax lo predice.
data-no-label = { $column } no tiene la etiqueta "{ $label }". Tiene { $labels }.
data-sheet = Hoja: { $sheet }.
data-in-sheet = hoja { $sheet }
data-uncomputed = la línea { $line }, columna { $column } tiene una fórmula que nunca se calculó. Abre el archivo en una hoja de cálculo, recalcula y guárdalo.
data-durations = Las duraciones se leen en días.
data-identifiers = Se toman por identificadores: { $columns }; --features permite usarlos.
data-constants = Se dejan fuera porque nunca varían: { $columns }.
data-skip-hint = Si hay texto encima de la tabla, salta sus líneas con --skip N.
data-ignore-hint = Corrígelo, o deja fuera la columna con --ignore { $column }.
data-labels-hint = Para predecir etiquetas usa --loss logistic (dos) o --loss softmax (más), o indica otra columna con --target.
data-all-skipped = no hay nada después de las { $lines } líneas que salta skip.
data-too-wide = una tabla puede tener como máximo { $limit } columnas, y una línea 8 MiB. Cada fila debe ir en su propia línea.
data-ignored-and-used = { $column } aparece en ignore, así que no puede usarse también.
data-sheet-hint = Se leyó la hoja { $sheet }; --sheet elige otra.
points-form = Escribe los puntos como "1,2; 2,4" o "(1,2),(2,4)", con punto decimal.
points-place = points: punto { $line }, { $column }
points-point = punto { $place } ({ $text })
points-width = tiene { $found } { $found ->
        [1] valor
       *[other] valores
    }, y el primero tiene { $expected }.

## Files

file-line = línea { $line }
file-toml = el archivo no es válido: { $reason }
file-version = este archivo tiene el formato { $found }, y esta versión lee hasta el { $known }.
file-prose = aquí hace falta un texto, o uno para cada uno de en, es y pt.
file-value = este tipo de valor no encaja aquí.
file-nested = un archivo no puede abrir otro archivo de ajustes.
file-not-found = no existe ese archivo o carpeta.
file-denied = permiso denegado.
file-disk-full = el disco está lleno.
file-is-folder = es una carpeta, no un archivo.
file-too-large = un archivo de este tipo puede tener como máximo 1 MiB.
file-extension = el nombre debe terminar en uno de { $extensions }.
file-keyboard = la entrada estándar solo se puede leer al arrancar gradus.
file-save-piped = los datos vinieron de la entrada estándar, y un archivo de ajustes no podría encontrarlos. Guárdalos en un archivo y ábrelo.
file-not-written = no se escribió { $path }
file-written = Se escribió { $path }.
notice-working = Trabajando… Esc desiste.
file-working = Trabajando…
file-is-input = esta ejecución lee de ese archivo. Elige otro nombre.
file-exists = ya existe, y gradus terminó sin respuesta sobre si reemplazarlo.
file-would-not-open = no habría podido abrirse de nuevo
file-kept = No se escribió nada; el archivo queda como estaba.

## Tables and summaries

column-epoch = época
column-batch = filas
column-full-loss = { $symbol } total
column-holdout-loss = L val.
column-accuracy = acierto
column-holdout-accuracy = acierto val.
describe-model = h(x) = { $prediction }
describe-network = red { $shape } ({ $activation })
describe-maximize = maximizar { $formula }
describe-constraints = sujeto a { $constraints }
describe-automatic = { $rate } (automática)
describe-standardized = variables estandarizadas
describe-change = desde t = { $t }: { $tuning }
explain-row = fila
explain-extra-terms = Se suma: { $terms } = { $loss }, con gradiente { $slope }
explain-penalty = g (h con =) es el lado izquierdo de una restricción menos el derecho, al revés con ≥; tira con μ·g·∇g.
explain-many-rows = El gradiente reúne el error de cada fila por ∂h/∂θ; son demasiadas filas para listarlas.
explain-unlisted = Las sumas incluyen { $rows } { $rows ->
        [1] fila
       *[other] filas
    } más.{ $idle ->
        [0] {""}
       *[other] {" "}Filas que no suman nada: { $idle }.
    }
explain-count = k = { $count }, el número de este paso contado desde 1
explain-turn = Este paso solo mueve { $name }: e vale 1 para él, y 0 para los demás
explain-line-search = γ = { $rate }, según la búsqueda lineal { $search }
explain-projected = Proyectado sobre las restricciones: { $name } = { $point }
explain-proximal = El gradiente no incluye l1. Tras el paso, cada peso se acerca γ·λ₁ a 0.
backprop-row = Fila { $row }, con y = { $y }{ $rows ->
        [1] {""}
       *[other] {" "}(una de las { $rows } de este paso)
    }
backprop-class = { $label }, la clase de la salida { $output }
backprop-forward = Hacia adelante: z = W·a{ $bias }, y luego a = { $activation }(z)
backprop-forward-linear = Hacia adelante: z = W·x{ $bias }
backprop-loss = Pérdida, con h = z{ $layer }: ℓ = { $formula } = { $loss }
backprop-loss-softmax = Pérdida, con p = softmax(z{ $layer }): ℓ = { $formula } = { $loss }
backprop-backward = Hacia atrás: δ = ∂ℓ/∂z es { $last }, y luego (Wᵀ·δ){ $slope }
backprop-backward-linear = Hacia atrás: δ = ∂ℓ/∂z es { $last }
backprop-weight = { $name } es el peso de { $source } en la neurona { $unit } de la capa { $layer }
backprop-bias = { $name } es el sesgo de la neurona { $unit } de la capa { $layer }
backprop-slope = ∂L/∂{ $name } = { $slope }, { $origin }
backprop-slope-with-terms = ∂L/∂{ $name } = { $own } + { $added } = { $slope }, { $origin } y los términos añadidos
backprop-mean = { $rows ->
        [1] de esta única fila
       *[other] la media de las { $rows } filas
    }
backprop-sum = { $rows ->
        [1] de esta única fila
       *[other] la suma de las { $rows } filas
    }
backprop-corrected = la del lote, corregida como sigue
cannot-diverged = El siguiente paso superaría 1e100: la ejecución divergió.
cannot-undefined = El siguiente paso cae donde no hay valor.
cannot-singular = La hessiana no tiene inversa aquí; el método de Newton no puede seguir.
cannot-stalled = La búsqueda lineal o la proyección no encuentra cómo seguir.
cannot-converged = La ejecución ya está en la respuesta: ningún paso la mejora.
cannot-early = La pérdida de validación ha dejado de mejorar.
stop-steps = sin terminar
stop-converged = convergió
stop-early = parada temprana
stop-diverged = divergió
stop-undefined = indefinido
stop-singular = singular
stop-stalled = atascada
summary-running = La ejecución va por el paso { $steps }.
summary-steps = Se detuvo tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }, el límite.
summary-converged = Convergió tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
summary-early = Parada temprana tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }: la pérdida de validación no mejoró dentro del plazo de patience.
summary-diverged = Divergió tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }: el siguiente supera 1e100.
summary-undefined = Se detuvo tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }: el siguiente no está definido.
summary-singular = Se detuvo tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }: la hessiana es singular.
summary-stalled = Se atascó tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }: la búsqueda lineal o la proyección no avanza.
summary-all-rows = Eso es con todas las filas; en la tabla, { $symbol } y el gradiente son los de cada lote.
summary-counts-l1 = Ese gradiente incluye l1; el de la tabla, no.
summary-place = En { $point }: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-place-of-many = Con { $count } parámetros: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-cycling = La ejecución está en ciclo: vuelve una y otra vez a los mismos puntos.
summary-kkt = residuo KKT
point-minimum = Es un mínimo.
point-maximum = Es un máximo.
point-saddle = Es un punto de silla: el terreno sube en una dirección y baja en otra.
point-flat-or-kink = Esto es terreno plano o un pico, donde la pendiente cuenta como 0 y la curvatura no dice qué punto es.
point-flat = El terreno es llano aquí, y la curvatura no permite saber qué clase de punto es.
point-flat-on-a-boundary = Dentro de las restricciones no hay pendiente por la que seguir, y la curvatura no permite saber qué tipo de punto es.
constraint-active = { $text } está activa, con multiplicador { $multiplier }.
constraint-inactive = { $text } no está activa.
constraint-violated = { $text } se incumple por { $excess }; su multiplicador es de unos { $multiplier }.
summary-accuracy = Exactitud: { $right } de { $of } filas ({ $percent } %).
summary-holdout = En las filas de validación la pérdida es { $loss }. { $quality }
summary-holdout-best = La pérdida de validación fue mínima en el paso { $step }: { $loss }.
summary-zeros = Pesos exactamente en cero: { $zeros } de { $weights } ({ $names }).
summary-no-zeros = Ningún peso es exactamente cero.
summary-no-zeros-by-sign = Ningún peso es exactamente cero: solo gd, svrg y coordinate detienen un peso ahí.
summary-dead = Neuronas muertas, apagadas en todas las filas del ajuste: { $units }.
summary-saturated = Neuronas saturadas, que apenas dejan pasar gradiente en casi todas las filas del ajuste: { $units }.
summary-no-hessian = No se da la curvatura: el hessiano se calcula con { $limit } parámetros como máximo.
summary-hessian-too-dear = No se da la curvatura: este hessiano tardaría demasiado.
summary-original-units = En las unidades originales: { $point }.
summary-least-squares = Los mínimos cuadrados dan { $point }, con L = { $loss }.
summary-least-squares-original = Es decir, en las unidades originales: { $point }.
summary-not-unique = Algunas variables dependen unas de otras, salvo redondeo, así que hay otras soluciones igual de buenas.
summary-ridge = Con l2, el mínimo (ridge) está en { $point }, con L = { $loss }.
scope-exact = igual en todas partes
scope-local = local
summary-curvature = Curvatura ({ $scope }): { $value }.
summary-curvatures = Curvatura ({ $scope }): de { $low } a { $high }.
summary-condition = Curvatura ({ $scope }): de { $low } a { $high }; el número de condición es κ = { $condition }.
summary-level = Curvatura ({ $scope }): { $high } donde es más fuerte y, en alguna dirección, demasiado leve para medirla.
summary-rates = Con esa curvatura la mejor tasa es { $best }, y las mayores que { $limit } divergen.
summary-rates-close = Con esa curvatura las tasas mayores que { $limit } divergen, y la mejor queda justo por debajo.
summary-limit = Con esa curvatura las tasas mayores que { $limit } divergen.
summary-limit-here = Aquí el límite de la tasa ronda { $limit }; en otros puntos cambia.
summary-rates-here = Aquí la mejor tasa ronda { $best }, y el límite, { $limit }; en otros puntos cambian.
advice-noise = Cada lote tira hacia su lado, y ese ruido pesa más que el gradiente completo.
advice-weight-decay = La ejecución se detiene donde el tirón de weight-decay equilibra la pendiente.
advice-separable = Las clases se pueden separar, del todo o en parte, así que la pérdida no tiene mínimo: unos pesos mayores siempre la bajan.
advice-unbounded = Hay una dirección en la que la función mejora sin fin, así que ningún punto es el mejor.
advice-domain = Un paso lleva a donde la función, su pendiente o el programa de la tasa no tiene valor.
advice-singular = La curvatura es cero en alguna dirección, salvo redondeo, así que el paso de Newton no está definido.
advice-stalled = La búsqueda no encuentra dónde detenerse a lo largo del paso.
advice-unscaled = Las variables no están escaladas: su tamaño o su distancia al cero convierte la pérdida en un barranco estrecho.
advice-unscaled-network = Las variables están sin escalar, y los pesos iniciales de una red suponen tamaños cercanos a 1.
advice-rate-high = Los pasos son demasiado largos y rebasan el objetivo.
advice-rate-low = La tasa es pequeña, así que los pasos son cortos.
advice-ill-conditioned = El terreno es un barranco, mucho más curvo en una dirección que en otra.
advice-kink = La pérdida tiene esquinas, donde el gradiente no se reduce.
advice-plateau = La ejecución termina donde el gradiente es casi cero, así que tiene poco con qué orientarse.
advice-saddle = La ejecución se detiene, pero hay puntos mejores justo al lado.
advice-loose-tol = El gradiente es menor que tol, pero aún falta para llegar a donde sería cero.
advice-unfinished = La ejecución termina antes de converger.
advice-overfit = El modelo sobreajusta: su pérdida es mucho menor en las filas del ajuste que en las de validación.
advice-symmetric = Las neuronas de una capa empezaron iguales, así que dan los mismos pasos y siguen iguales.
advice-dead = Todas las neuronas de una capa están muertas, así que la red da la misma salida en todas las filas del ajuste.
advice-large-target = La red apenas mejora a una constante, si es que lo hace. Sus pesos iniciales suponen variables y un objetivo de tamaño cercano a 1, y este objetivo es mucho mayor. standardize escala las variables, y target admite una fórmula como y/1000.
advice-vanishing = El gradiente se desvanece hacia atrás: al inicio, la primera capa recibe menos de una centésima del de la última.
remedy-converges = Con { $remedy } converge en { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
remedy-reaches = Con { $remedy } llega a { $symbol } = { $loss } en { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
remedy-holdout = Con { $remedy } la pérdida de validación es { $loss } tras { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
remedy-played-on = Si sigue, termina en el paso { $steps } ({ $result }).
remedy-race = Pulsa b para hacer una carrera entre ambas.
remedy-trying = Probando algunos remedios…
remedy-none = No se encontró ningún remedio que mejore esta ejecución.
remedy-other-answer = La penalización o las restricciones actúan entonces sobre otros pesos, así que la solución no es la misma.
sweep-steps = pasos
sweep-result = resultado
sweep-fastest = La mejor: γ = { $rate } converge en { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
sweep-furthest = Ninguna convergió. La mejor: γ = { $rate } llega a { $loss } en { $steps } { $steps ->
        [1] paso
       *[other] pasos
    }.
sweep-none = Ninguna tasa de este rango terminó.
sweep-empty = from no puede ser mayor que to.
sweep-one-run = { $name }: un barrido prueba una sola ejecución con ajustes fijos.

## Checking

check-correct = Correcto: { $cells } { $cells ->
        [1] celda coincide
       *[other] celdas coinciden
    } con la ejecución.
check-mistake = Primer error: en t = { $t }, { $column } dice { $given } pero debe ser { $expected }.
check-also = O bien: { $cause }
check-factor-of-two = Sobra o falta un factor 2: revisa la derivada y la tasa.
check-convention = Toda la tabla es correcta con { $setting }.
cause-loss-factor = Sobra o falta un factor 2: mira si la pérdida divide entre N o entre 2N.
cause-missing-mean = La suma de las filas no se dividió entre N.
cause-sign = Hay un signo al revés: el descenso va contra el gradiente.
cause-sequential-update = Un parámetro se actualizó antes de calcular el gradiente del otro. Actualiza todos a la vez.
cause-no-bias-correction = Falta la corrección de sesgo de Adam, la división entre 1 − β^k.
cause-no-activation-slope = Falta la pendiente de la activación, f′(z): cada δ se multiplica por ella hacia atrás.
cause-updated-weights = δ retrocedió por pesos ya actualizados. Usa los anteriores hasta tener todos los gradientes.
cause-missing-bias = Faltan los sesgos en las sumas z.
cause-arithmetic = Ningún descuido habitual da ese número; revisa las cuentas.
cause-truncated = El número se cortó en vez de redondearse.
cause-not-a-number = La celda debe contener un número.
cause-unfinished = Falta rellenar la celda.
cause-other-start = El inicio no es el que se pidió.
cause-few-decimals = El número tiene menos decimales de los que se pidieron.
check-blank = { $cells ->
        [1] Queda
       *[other] Quedan
    } { $cells } en blanco.
check-untouched = solo está escrito el punto inicial.
check-empty = no hay números que revisar.
check-no-header = la tabla necesita una primera línea con los nombres de las columnas, de entre { $columns }.
check-unknown-column = "{ $name }" no es una columna de este problema, que tiene { $columns }.
check-order = los pasos deben ir en orden creciente.
check-step-number = un paso es un entero hasta { $limit }, no "{ $text }".
check-too-many-cells = hay más celdas que las { $width } columnas. Con coma decimal, separa las celdas con punto y coma.
check-needs-rate = lr: indica la tasa de aprendizaje con que se hizo la tabla.
check-needs-start = start: indica el inicio, o escribe todos los parámetros en la primera fila.
check-run-ends = la ejecución no puede pasar del paso { $t }, pero la tabla sí.
check-from-worksheet = Se usan los ajustes escritos en la hoja: { $command }
check-bad-command = el comando escrito en la hoja no se puede leer; indica tú los ajustes.
check-unfinished = Sin terminar: no hay errores antes de t = { $t }, donde falta { $column }.
check-units-need-one-row = z, a y δ de una neurona solo se corrigen si cada paso usa una fila (un punto, o --batch 1), en una red de 12 neuronas como máximo.
worksheet-title = Hoja de trabajo
worksheet-many-points = Las { $rows } filas son demasiadas para listarlas. Son las de: { $command }
worksheet-points = Datos: { $points }
worksheet-rule = Cada paso, con g el gradiente, k contando desde 1 y todo estado empezando en 0: { $rule }
worksheet-batches = El gradiente y la pérdida de cada fila son solo los de su lote, y N es el tamaño de ese lote.
worksheet-network = w2_3_1 es el peso de la entrada 1 en la neurona 3 de la capa 2. Esa neurona tiene el sesgo b2_3, la suma z2_3, la salida a2_3 y δ2_3 = ∂ℓ/∂z2_3. La última capa no tiene activación.
worksheet-instructions = Completa cada fila y revísala con: gradus check ARCHIVO
worksheet-keys = Escribe en las celdas. Tab o flechas mueven, Enter revisa, Esc cierra.
worksheet-too-wide = la hoja en pantalla admite como máximo { $limit } parámetros.
list-empty = no contiene ningún nombre.
list-no-name = falta el nombre.
list-long-name = un nombre puede tener como máximo { $limit } caracteres.
list-too-long = una clase puede tener como máximo { $limit } nombres.
list-twice = "{ $name }" está en las líneas { $first } y { $second }. Da a cada estudiante un nombre distinto, en la primera columna o en una titulada "nombre".
homework-student = Estudiante: { $name }
homework-instructions = Completa cada fila con { $decimals } { $decimals ->
        [1] decimal
       *[other] decimales
    }. Puedes seguir con los números de tu tabla, pero no redondees nada más.
homework-one-run = una tarea tiene una sola ejecución, y esto es una carrera de varias.
homework-too-large = una tarea tiene de 1 a { $steps } pasos, y como máximo { $parameters } parámetros y { $rows } filas de datos.
homework-not-exact = una hoja da sus datos con cinco cifras, y estos necesitan más. Usa números más redondos, sin standardize.
homework-no-convergence = lr: con esta tasa no converge ninguno de los números que se probaron. Bájala o no la indiques.
homework-no-numbers = no se hallaron números enteros o medios desde los que este problema converja, con un primer paso que se note con { $decimals } decimales.
homework-too-few = solo se hallaron { $count } hojas distintas que convergen. No indiques lr, o da al problema más puntos o parámetros.
homework-exists = { $folder } contiene la clave de otra tarea, que quizá ya se repartió. Elige otra carpeta.
homework-in-the-way = { $path } ya existe, así que no se escribió nada. Muévelo o elige otra carpeta.
homework-written = Se { $count ->
        [1] escribió { $count } hoja
       *[other] escribieron { $count } hojas
    } en { $folder }. Para imprimirlas todas, abre { $printable }.
homework-keep = No compartas { $key } ni { $answers }.
marks-student = estudiante
marks-score = nota
marks-cause = causa
marks-note = observación
marks-place = Primero en t = { $t }, en { $column }.
marks-unknown = No se halló el nombre de ningún estudiante en este archivo. Ponlo en su nombre.
marks-numbers-of = Hecha con los números de { $name }.
marks-one-number-from = Encaja mejor con los números de { $name }, aunque un solo descuido podría explicarlo.
marks-passed-over = También entregó, y no se contó: { $files }
marks-summary = Corregidas: { $marked } de { $students }. Con la nota máxima: { $full }.
marks-slips = Primeros errores, del más común al menos: { $slips }.
marks-no-key = { $folder } no tiene ni la clave que escribe assign ni el registro de una clase.
marks-too-many = se pueden corregir como máximo { $limit } archivos a la vez.
marks-not-a-file = no es un archivo normal.
marks-not-homework = los archivos y --feedback son para tareas, y esta carpeta tiene el registro de una clase.
marks-days = días
marks-minutes = minutos
marks-answered = encuestas
marks-right = aciertos
marks-goals = metas
marks-solutions = soluciones vistas
marks-class-summary = Días de clase: { $days }. Encuestas con respuesta correcta: { $polls }. Metas fijadas: { $goals }.
marks-poll = { $column } ({ $question }): la respuesta es { $answer }; correctas: { $right } de { $count }.
marks-poll-unmarked = { $column } ({ $question }): no puntúa; respuestas: { $count }.
marks-goal = { $column } ({ $line }): la cumplieron { $count }.
feedback-score = Nota: { $percent } %
feedback-nothing = No se entregó ningún trabajo.
feedback-unreadable = No se pudo leer el archivo: { $reason }
feedback-other-numbers = Esta tabla está hecha con los números de otro estudiante, no con los tuyos.
feedback-follows = Las celdas siguientes están bien deducidas, y puntúan.
feedback-more-wrong = Hay { $count } { $count ->
        [1] celda más que no puntúa
       *[other] celdas más que no puntúan
    }.
feedback-unfinished = Además, la tabla está incompleta.

## The screen

screen-too-small = Amplía a { $width }x{ $height }. q sale.
header-paused = en pausa
header-playing = en marcha { $speed }/s
header-playing-max = en marcha
header-computing = calculando
header-epoch = época { $epoch }
status-starting = al inicio
status-converging = convergiendo
status-crawling = muy lento
status-improving = mejorando
status-overshooting = se pasa
status-cycling = en ciclo
status-diverging = divergiendo
status-wandering = deambula
status-sampling = 1a época
status-converged = convergió
status-overfitting = sobreajusta
table-title = Iteraciones
table-title-of = Iteraciones: { $run }
table-more-columns = { $count } { $count ->
        [1] columna
       *[other] columnas
    } más si se amplía
panel-title = Hiperparámetros
panel-more = { $count } más
panel-lr = tasa
panel-steps = pasos
panel-layer = {"  "}capa { $number }
panel-automatic = { $rate } (auto)
panel-rate-now = { $rate } → { $now }
gauge-best = mejor { $rate }
gauge-limit = límite { $rate }
gauge-local-limit = límite local { $rate }
gauge-none = Sin límite fijo aquí.
gauge-try-sweep = Pulsa s para probar tasas.
gauge-hidden = La mejor tasa se oculta.
forecast-cycles = repetirá un ciclo
forecast-diverges = va a divergir
forecast-early = { $steps ->
        [1] se detiene en 1 paso
       *[other] se detiene en { $steps } pasos
    }
forecast-halts = { $steps ->
    [1] se atasca tras 1 paso
       *[other] se atasca tras { $steps } pasos
    }
forecast-unfinished = { $steps ->
    [1] no converge en 1 paso
       *[other] no converge en { $steps } pasos
    }
forecast-converges = { $steps ->
    [1] converge en 1 paso
       *[other] converge en { $steps } pasos
    }
zone-crawls = lenta
zone-stable = estable
zone-safe = segura
zone-best = casi ideal
zone-overshoots = se pasa
zone-cycles = ciclo
zone-diverges = diverge
zone-under-limit = por debajo
zone-over-limit = por encima
footer-projected = → proyectado: { $value }
pane-explain = El paso de t = { $from } a t = { $to }
pane-summary = Diagnóstico
banner-changed = Distinto del ejemplo; R lo restaura.
menu-title = Ejemplos y lecciones
menu-lesson = Lección: { $title }
notice-converged = Convergió en el paso { $steps }. Espacio sigue; d cuenta más.
notice-steps = Llegó al paso { $steps }. Espacio sigue; d cuenta más.
notice-early = Parada temprana en el paso { $steps }. Espacio sigue; d cuenta más.
notice-history-full = El historial está lleno: guarda { $steps } pasos o { $mebibytes } MiB. r reinicia.
notice-hidden = Eso revelaría la respuesta oculta.
notice-mouse-on = Ratón activo: clic para empezar ahí, arrastra la tasa, rueda para el zoom. M lo libera.
notice-mouse-off = Ratón inactivo: ya se puede seleccionar texto.
notice-forecast-on = Previsión activa: el trazo tenue es adonde llevan estos ajustes.
notice-forecast-off = Previsión inactiva.
notice-no-pixels = Este terminal no ha indicado que muestre imágenes; los gráficos siguen en caracteres.
notice-slow-link = La conexión es lenta para los píxeles; los gráficos pasan a caracteres. Cambia con la tecla g.
notice-speed = Velocidad: { $speed } pasos por segundo.
notice-speed-max = Velocidad: sin límite.
prompt-answer = Tu predicción:
prompt-vote = Tu respuesta:
prompt-goto = goto admite un paso, como goto 50.
prompt-needs = { $command } necesita un nombre detrás.
prompt-one-run = Solo hay una ejecución; añade otra con vs.
prompt-teacher-only = { $command } es para el docente de una clase (gradus serve).
ask-replace = { $path } ya existe. ¿Reemplazarlo? (s/n)
ask-leave = ¿Salir de la clase? (s/n)
ask-end-class = ¿Terminar la clase para todos? (s/n)
ask-remove = ¿Sacar a { $name } de la clase? (s/n)
ask-admit = ¿Quien está en { $address } es de verdad { $name }? Recibiría su copia y sus notas. (s/n)

## Charts

chart-loss-word = Pérdida
chart-slice = { $quantity } frente a { $parameter }
chart-contour = { $quantity } sobre { $first }, { $second }
chart-surface = { $quantity } como superficie
chart-time = { $quantity } en el tiempo
chart-rate = Tasa de aprendizaje en el tiempo
chart-sweep = Resultado según la tasa
chart-data = Datos y modelo
chart-boundary = Datos y frontera
chart-predicted = Predicho frente a real
chart-scores = Puntuación de cada fila
chart-margins = Margen de cada fila sobre las otras clases
chart-network = Red
chart-weights = Pesos
chart-gradient = Gradiente en el tiempo
chart-gradient-layers = Gradiente de cada capa
chart-principal = { $quantity } en el plano del camino
chart-holds = abarca el { $percent }% de él hasta t = { $step }
chart-strongest = solo los pesos mayores
chart-first-and-last = primera capa; a trazos: la última
chart-peaks = picos de los lotes
chart-dashed-held-out = a trazos: validación
chart-plus-held-out = + validación
chart-with-held-out = { $fitted }; validación: { $held }
axis-weight = peso
axis-rows-held-out-last = ajuste, luego validación
chart-computing = calculando…
chart-out-of-view = t = { $t } queda fuera; w encuadra
chart-model-out-of-view = h(x) queda fuera
chart-sample = con { $size } de { $rows } filas
chart-slice-at = corte en { $values }
chart-slice-through = corte por el punto actual
chart-unequal = escalas distintas
chart-log = escala logarítmica
chart-height = altura: { $symbol }, de { $low } a { $high }
chart-height-log = altura log: { $symbol }, de { $low } a { $high }
chart-accuracy = { $right } de { $of } bien
chart-share-right = { $share } bien
chart-picked = γ = { $rate }: { $result }, t = { $steps }, { $loss }
chart-picked-best = mejor γ = { $rate }: { $result }, t = { $steps }
axis-steps = pasos
axis-epochs = épocas
axis-rows = filas vistas
axis-predicted = h
legend-now = ahora
legend-next = próximo
legend-forecast = previsión
legend-ghost = anterior
legend-tangent = tangente
legend-minimum = mínimo
legend-maximum = máximo
legend-lowest = el más bajo visible
legend-highest = el más alto visible
legend-local-minimum = mínimo local
legend-local-maximum = máximo local
legend-momentum = momento
legend-gradient-part = parte del gradiente
legend-unprojected = sin proyectar
legend-infeasible = no factible
legend-constraint = restricción
legend-residual = residuo
legend-margin = margen
legend-violates = viola el margen
legend-wrong = errónea
legend-batch = lote
legend-perfect = ajuste perfecto
legend-full-loss = todas las filas
legend-batch-loss = cada lote
legend-planned = por venir
legend-worse = peor
legend-fitted = ajuste
legend-fitted-rows = filas del ajuste
legend-held-out = validación
legend-held-out-loss = val. { $loss }
legend-best-step = mejor paso
legend-boundary = frontera
legend-followed = fila del cálculo
legend-first-layer = capa 1
legend-clip = clip c
legend-dead = muerta
legend-saturated = saturada
chart-dead-units = muertas: { $count }
chart-saturated-units = saturadas: { $count }
legend-zeros = { $zeros } de { $weights } en cero exacto

## Keys

key-name-space = Espacio
key-step = un paso adelante
key-back = un paso atrás
key-epoch = al final de la época
key-play = marcha o pausa
key-speed = más lento, más rápido
key-ends = primera, última fila
key-page = diez filas atrás, adelante
key-select = elegir hiperparámetro
key-tune = subirlo, bajarlo
key-type = escribir su valor
key-restart = reiniciar con estos valores
key-restore = volver a la escena inicial
key-hide = ocultar la respuesta
key-forecast = previsión sí o no
key-enlarge = gráfico a toda pantalla
key-view = siguiente gráfico
key-explain = las cuentas del paso
key-summary = diagnóstico y consejo
key-sweep = probar muchas tasas
key-axes = otros ejes
key-parameter = elegir un parámetro
key-row = elegir la fila del cálculo
key-anchor = cortar por este punto
key-scale = escala lineal o log
key-focus = siguiente ejecución
key-fractions = fracciones exactas
key-zoom = acercar, alejar
key-fit = encuadrar el camino
key-look = flechas desplazan o giran
key-move-start = flechas mueven el inicio
key-mouse = ratón sí o no
key-glyphs = píxeles o caracteres
key-language = English, español, português
key-open = ejemplos y lecciones
key-prompt = cualquier ajuste o comando
key-help = esta ayuda
key-close = cerrar
key-quit = salir
key-proceed = responder o seguir
key-turn = página atrás, saltar
key-hint = una pista
key-follow = la del docente o la tuya
key-hand = levantar o bajar la mano
key-roster = la lista de la clase
hint-step = paso
hint-back = atrás
hint-play = marcha
hint-tune = ajustar
hint-restart = reiniciar
hint-view = vista
hint-explain = explicar
hint-open = abrir
hint-enlarge = ampliar
hint-help = ayuda
hint-close = cerrar
hint-quit = salir
hint-proceed = seguir
hint-turn = páginas
hint-hint = pista
hint-follow = ver al docente
hint-hand = mano
hint-roster = lista
hint-pan = mover
hint-zoom = zoom
hint-nudge = mover el inicio
hint-pick = elegir
hint-take = usar esta tasa
hint-scroll = desplazar
hint-parameter = peso
hint-row = fila
hint-choose = abrir
hint-show = mostrar
hint-attend = atender
hint-remove = sacar
help-title = Teclas
help-prompt = Tras ":" escribe un ajuste (lr=0.05, function=x^4, vs optimizer=adam) o goto 50, save ARCHIVO, export ARCHIVO, lesson NOMBRE, check, drop (una ejecución). Tab completa.
help-class = Para la clase: assign TEXTO (repartir esta escena; puede acabar en una meta, como status=converged within=5), recall (llamar a todos), poll (preguntar el siguiente paso), poll PREGUNTA (pide un número), poll PREGUNTA | UNA | OTRA, reveal RESPUESTA, say TEXTO, show NOMBRE, admit NOMBRE, remove NOMBRE.
help-symbols = t es el paso, θ los parámetros, L la pérdida, ∇L su gradiente, γ la tasa de aprendizaje, h el modelo y N el número de filas. θ⁽³⁾ es θ en el paso 3. El límite bajo la tasa es 2 entre la mayor curvatura.

## Lessons

lesson-heading = { $title } · { $page }/{ $pages }
lesson-predict = Predice { $cell } en t = { $t }: pulsa Enter y escríbelo.
lesson-your-turn = Tu turno. t da una pista.
lesson-answer-first = Primero predice (Enter), o salta esta página con la tecla ".".
lesson-right = Correcto.
lesson-wrong = No es { $answer }.
lesson-try-again = Enter para otro intento; t da una pista.
lesson-goal-met = Logrado.
lesson-go-on = Enter para seguir.
lesson-see-rule = La regla está al pie de la pantalla, y e la desarrolla entera.
lesson-then = { $first } y luego { $second }
lesson-solution = Una manera: escribe { $lines }
lesson-finished = Esa fue la última página. o abre los ejemplos.
lesson-unknown = no existe la lección "{ $name }"; gradus list las muestra todas.
lesson-no-pages = una lección necesita al menos una página.
lesson-two-tasks = una página puede tener predict o goal, no ambos.
lesson-empty-goal = una meta necesita al menos una condición.
lesson-holdout-needs-data = una meta sobre las filas de validación necesita una página con datos.
goal-count = aquí va un número entero, no "{ $text }". La meta debe ir al final de la línea.
goal-unknown = "{ $name }" no es una condición de una meta, que admite { $names }.
goal-needs-classes = una meta de aciertos necesita un problema con clases.
goal-share = los aciertos se dan como fracción de 0 a 1, como 0.9.
goal-met-already = esta ejecución ya cumple esa meta, así que no habría nada que hacer.
goal-status = estado «{ $status }»
goal-loss = pérdida menor que { $bound }
goal-holdout-loss = pérdida de validación menor que { $bound }
goal-accuracy = al menos { $percent } % de aciertos
goal-holdout-accuracy = al menos { $percent } % de aciertos en validación
goal-near = a { $distance } o menos de ({ $point })
goal-uses = con { $settings }
goal-after = no antes del paso { $t }
goal-within = a más tardar en el paso { $t }
goal-within-epochs = a más tardar en la época { $epoch }

## The classroom

class-following = Ves la ejecución del docente. Avanza o ajusta para tener tu propia copia.
class-own = Ves tu propia copia. f sigue al docente.
class-assigned = El docente te entregó esta escena para trabajar.
class-following-shown = Ves la ejecución de { $name }, que muestra el docente.
class-set-aside = Esta es una copia nueva. :earlier trae la que tenías.
class-no-earlier = no hay una copia anterior.
class-recalled = El docente llamó a todos. f vuelve a tu copia.
class-handed-out = Todos tienen ahora una copia de esta escena.
class-called-back = Todos te siguen otra vez; sus copias se conservan.
class-present = { $count } { $count ->
        [1] presente
       *[other] presentes
    }
class-showing = Se muestra la ejecución de { $name }. :recall vuelve a la tuya.
class-join = ssh -p { $port } tunombre@{ $host }
class-passcode = código { $passcode }
class-passcode-set = código según GRADUS_PASSCODE
class-fingerprint = Clave del servidor: { $fingerprint }
class-local-only = Solo puede entrar esta máquina. Para abrirla al aula: --listen 0.0.0.0:{ $port }
class-cannot-listen = no se puede escuchar en { $address }
class-bad-key = no es una clave de OpenSSH utilizable: { $reason }
class-empty-passcode = GRADUS_PASSCODE está vacío; quítalo para usar uno aleatorio.
class-no-data-folder = no hay carpeta de datos para la clave del servidor; indica --host-key.
class-no-student = aquí nadie se llama { $name }.
class-no-copy = { $name } te sigue y no tiene ejecución propia.
class-no-files = En el aula no hay archivos.
class-full = La clase está llena ({ $limit } estudiantes).
class-only-the-app = Este servidor solo ofrece el visualizador gradus. Conéctate con ssh a secas, desde una terminal.
class-removed = El docente te sacó de la clase.
class-ended = La clase terminó.
class-left = Saliste de la clase.
class-flooded = Llegó demasiada entrada de golpe y se cerró la conexión.
class-too-large = En el aula, un problema puede tener como máximo { $rows } filas generadas y { $characters } caracteres escritos.
class-too-many-parameters = En esta clase, un problema puede tener como máximo { $limit } parámetros.
class-named = Estás aquí como { $name }.
class-recorded = El docente guarda tu nombre, IP, horas, respuestas, pistas y trabajo.
class-not-recorded = De esta clase no queda ningún registro cuando termina.
class-claiming = Estás aquí como { $name }, porque { $wanted } entró desde otro sitio. Si eras tú, pide al docente que te admita.
class-two-copies = Ahora tienes dos copias; :earlier las intercambia.
class-copy-not-built = Ahora no se pudo reconstruir tu copia.
class-replaced = Entraste desde otra terminal, así que esta se cierra.
class-fault = Un fallo de gradus cerró esta conexión. La clase sigue, y puedes volver a entrar.
class-following-briefly = Ves la ejecución del docente.
class-teacher-away = La terminal del docente no está conectada. Puedes seguir trabajando.
class-hand-raised = Tienes la mano levantada; "!" la baja.
class-hands = { $count } { $count ->
        [1] mano levantada
       *[other] manos levantadas
    }.
class-claims = { $count } { $count ->
        [1] estudiante pide
       *[other] estudiantes piden
    } recuperar su nombre desde otra dirección.
class-see-roster = k muestra quién.
class-announcement = Docente: { $line }
class-said = Todos ven esa línea hasta que escribas :say sin más.
class-goal = Meta: { $goal }.
class-goal-missed = Con esta ejecución no; r empieza de nuevo.
class-done-count = La cumplieron: { $count }.
class-handed-out-no-goal = Todos tienen ya una copia de esta escena con tu texto, sin meta que se evalúe.
class-off-assignment = Esta no es la escena que se repartió. :assignment la abre de nuevo.
class-no-assignment = ahora no hay nada repartido.
class-students-only = eso es para estudiantes de una clase con docente.
class-text-too-long = eso puede tener como máximo { $limit } caracteres.
class-not-here = { $name } no está aquí.
class-shut-out = Sacaste a { $name } hasta que termine la clase, o hasta que uses :admit.
class-readmitted = { $name } puede volver a entrar.
class-admitted = { $guest } es ahora { $name }.
class-no-claim = nadie espera para entrar como { $name }.
class-several-claims = varios piden ser { $name }. Elige entre { $guests }.
class-own-passcodes = tu propio código
class-print-passcodes = Para imprimir los códigos: gradus passcodes { $folder }
class-list-needs-record = una lista de clase necesita un registro donde guardar sus códigos; indica --record.
class-no-list = aquí aún no hay lista de clase; indica --students.
class-lesson-and-settings = una lección tiene sus propios ajustes, así que --{ $name } no puede ir con --lesson.
class-lesson-twice = hay dos lecciones llamadas { $name }; da a cada archivo un nombre distinto.
passcodes-login = usuario
passcodes-passcode = código
attach-none = no hay ninguna clase tuya con docente en marcha en esta máquina.
attach-several = hay varias clases en marcha. Indica el puerto de una: { $classes }
attach-broken = el proceso de la clase se detuvo.
attach-resume = Para seguir con la clase que se detuvo: gradus serve --record { $folder }
attach-moved = La clase sigue sin esta terminal. gradus attach vuelve a ella.
attach-moved-from-home = La clase sigue sin esta terminal, que puedes cerrar. Enter la trae de vuelta aquí.
attach-impossible = gradus attach no encontrará esta clase: { $reason }
record-place = Registro: { $folder }
record-farewell = Para ver asistencia, encuestas y metas: gradus marks { $folder }
record-resumed = La clase sigue a partir de su registro.
record-torn = La última entrada del registro quedó cortada y se omite; todo lo anterior se conserva.
record-damaged = Estas líneas del registro no se pudieron leer y se omiten: { $lines }.
record-not-one = esto no es el registro de una clase.
record-in-use = hay una clase en marcha con este registro. gradus attach vuelve a ella.
record-trouble = No se puede escribir el registro: { $reason } Lo anterior está a salvo, y el resto se escribirá en cuanto se pueda.
record-mended = El registro vuelve a escribirse, y no le falta nada.
record-unfinished = no se escribieron las últimas entradas del registro
record-none = Esta clase no tiene registro, así que indica --record: { $reason }
record-no-data-folder = no hay carpeta de datos.
record-piped = sus datos venían de la entrada estándar.
record-scene-lost = no se pudo abrir la escena del registro
record-give-settings = Para empezar con otra, indica sus ajustes.
record-lesson-lost = No se pudo abrir la lección { $name }; indícala de nuevo con --lesson.
poll-voted = Tu respuesta, { $vote }, llegó. Escribe otra para cambiarla.
poll-may-leave = { $instruction } Si avanzas o ajustas, ya no podrás responder.
poll-left = Seguiste trabajando, así que ya no puedes responder.
poll-teacher = { $count } { $count ->
        [1] respuesta
       *[other] respuestas
    }. { $way }
poll-reveal-cell = Espacio da el paso y las muestra.
poll-reveal-number = :reveal con el número correcto las muestra.
poll-reveal-choice = :reveal con la letra correcta las muestra.
poll-right = Tu respuesta, { $vote }, es correcta.
poll-wrong = Dijiste { $vote }; la respuesta es { $answer }.
poll-yours = Dijiste { $vote }.
poll-no-vote = No respondiste.
poll-tally = Correctas: { $right } de { $count }. Esc cierra la encuesta.
poll-count = Respuestas: { $count }. Esc cierra la encuesta.
poll-wait = Hay una encuesta abierta, así que la ejecución espera al docente.
poll-called = El docente abrió una encuesta. Cuando termine, f vuelve a tu copia.
poll-too-late = La encuesta ya había terminado, así que esa respuesta no cuenta.
poll-still-open = hay una encuesta abierta. Termínala con :reveal, o retírala con :poll sin más.
poll-none = no hay ninguna encuesta abierta.
poll-withdrawn = La encuesta se retiró, y no cuenta para nadie.
poll-run-changed = La ejecución cambió, así que se retira la encuesta sobre su siguiente paso.
poll-choices = una encuesta tiene de 2 a { $limit } opciones: poll ¿Hacia dónde? | sube | baja
poll-letter = la respuesta es una letra de la A a la { $last }.
poll-outcome = En t = { $t }, { $cell } = { $value }. La clase dijo:
poll-others = otras
poll-cell = Encuesta: ¿cuánto vale { $cell } en t = { $t }?
poll-own = Encuesta: { $question }
poll-answered = Encuesta: { $question } La respuesta es { $answer }. La clase dijo:
poll-ask-number = Escribe un número y pulsa Enter.
poll-ask-letter = Escribe una letra y pulsa Enter.
roster-title = Clase · { $present } de { $count } aquí
roster-name = nombre
roster-sees = ve
roster-status = ejecución
roster-following = tu ejecución
roster-own = copia propia
roster-away = ausente
roster-removed = fuera
roster-absent = no vino
roster-signs = estado
sign-claims = pide ser { $name }
sign-hand = mano levantada
sign-wrong = falló
sign-solution = vio la solución
sign-hint = pidió pista
sign-idle = { $minutes } min sin teclear
sign-no-answer = sin respuesta
sign-trying = intentando
sign-reading = leyendo
sign-answered = respondió
sign-right = acertó
sign-done = lo logró
class-busy = El servidor está muy ocupado; vuelve a intentarlo en un momento.
class-memory-full = La memoria de la clase está llena, así que ahora no hay sitio para eso.
class-no-suspend = Ctrl-Z congelaría a toda la clase, así que está desactivado.
class-key-malformed = esto no es una clave pública, así que se salta la línea.
class-key-kind = gradus no puede usar una clave de este tipo ({ $kind }). Crea una con: ssh-keygen -t ed25519
class-key-limited = esta clave no puede entrar, porque gradus no puede respetar su opción { $option }.
class-key-encrypted = la clave del servidor no puede tener contraseña.
class-new-passcode = Se quitó a { $name }. Para que no vuelva, el código ahora es { $passcode }; los demás siguen dentro.
class-other-addresses = Si no se puede llegar a esa dirección, prueba: { $addresses }
class-no-network = Esta máquina no tiene dirección de red, así que nadie más puede entrar todavía.
class-passcode-changed = El código cambió. Vuelve a entrar con el nuevo.
class-keys-refused = { $count ->
        [1] Una clave no puede entrar.
       *[other] { $count } claves no pueden entrar; la terminal las muestra al acabar la clase. La primera:
    } { $first }
class-key-not-private = esto no es una clave privada en el formato de OpenSSH.
