## General

within = { $context }: { $message }
did-you-mean = Você quis dizer { $name }?

## Formulas

formula-call = esta função se escreve { $form }.
formula-character = "{ $text }" não tem sentido numa fórmula.
formula-comma-hint = Numa fórmula a vírgula separa; escreva os decimais com ponto, como 0.5.
formula-declared-twice = { $name } é declarado duas vezes.
formula-ends-early = a fórmula termina cedo demais: falta um número ou um nome.
formula-name-hint = Escreva um produto com *, ou declare um nome longo, como em f({ $word }) = …
formula-needs-brackets = isto pode ser lido de duas maneiras. Use parênteses: { $whole } ou { $part }.
formula-needs-comparison = aqui é preciso uma comparação, com <=, >= ou =.
formula-no-parameters = a fórmula não tem nenhum parâmetro para mudar.
formula-not-constant = aqui é preciso um número, e { $name } não é.
formula-number = "{ $text }" não é um número que se possa usar.
formula-one-comparison = if aceita uma só comparação; aninhe outro if para a segunda.
formula-operator-hint = Ponha antes um operador, como *.
formula-too-deep = uma fórmula pode ter no máximo { $limit } níveis aninhados.
formula-too-long = uma fórmula pode ter no máximo { $limit } caracteres.
formula-unclosed = isto não é fechado: falta um { $symbol }.
formula-unexpected = "{ $text }" não cabe aqui.
formula-unknown-name = { $name } não está entre os nomes ({ $names }).
formula-unknown-word = "{ $word }" não é uma função nem um nome conhecido.

## Settings

setting-unknown = não existe o ajuste "{ $name }".
setting-takes = aceita { $kind }, não "{ $text }".
takes-flag = true ou false
takes-positive = um número maior que 0
takes-non-negative = um número de 0 em diante
takes-below-one = um número a partir de 0 e menor que 1
takes-count = um inteiro de { $least } em diante, sem separador de milhar
takes-choice = um entre { $names }
takes-text = um valor
takes-or = { $kind } (ou { $word })
setting-unused = { $name }: nenhuma execução usa este ajuste.
setting-needs = Ele é usado com: { $what }.
setting-needs-linear = Vai com um modelo linear ou uma rede, sobre dados.
setting-needs-minimised-fit = Vai com dados, e sem maximize.
setting-needs-drawn-weights = Vai com hidden, quando não se dá start.
setting-not-hyper = { $name } não é um hiperparâmetro, então não pode mudar aqui.
at-form = aceita um passo e suas mudanças, como "5:lr=0.01", não "{ $text }".
setup-no-problem = indique um problema: function, points, data ou generate.
setup-too-many-runs = vs: pode haver no máximo { $limit } execuções ao mesmo tempo.
setup-two-targets = uma execução preveria { $first } e outra { $second }. Indique a coluna com --target.
setup-two-sources = indique { $first } ou { $second }, não os dois.
setup-too-many-rates = at: essas mudanças precisariam de mais de { $limit } taxas automáticas. Informe lr.
example-unknown = não existe o exemplo "{ $name }"; gradus list mostra todos.
too-many-parameters = este problema tem { $count } parâmetros, e o limite é { $limit }.
network-too-large = hidden: uma rede { $shape } tem { $count } parâmetros, e o limite é { $limit }.
hidden-form = aceita os neurônios de cada camada, de 1 a { $limit }, como 8,8 (ou none), não "{ $text }".
hidden-too-deep = uma rede pode ter no máximo { $limit } camadas ocultas.
init-form = aceita xavier, he, zeros ou um desvio de 0 em diante, não "{ $text }".
softmax-needs-outputs = softmax precisa de uma saída por classe, e a fórmula de um modelo tem só uma. Tire model, ou use hidden.
degree-too-high = pode ser no máximo { $limit }.
degree-too-many = com { $features } variáveis pode ser no máximo { $most }, ou haveria mais de { $limit } produtos.
classes-too-many = pode haver no máximo { $limit }, e não mais do que linhas ({ $rows }).
holdout-leaves-nothing = reservar { $share } das linhas ({ $rows }) não deixa nenhuma para o ajuste.
worked-row-too-far = pode ser no máximo { $rows }, o número de linhas de um passo.
start-length = aceita { $expected } { $expected ->
        [1] número
       *[other] números
    }, para { $names }, mas recebeu { $found }.
start-number = aceita números ou a palavra random, não "{ $text }".
start-no-value = a função ou sua inclinação não tem valor em { $point }. Comece em outro ponto.
start-too-large = os números em { $point } já passam de 1e100. Comece em outro ponto.
constraints-infeasible = subject-to: não se encontrou nenhum ponto que satisfaça { $constraints }.
constraints-too-jagged = subject-to: o gradus não consegue projetar sobre { $constraint }, que tem mais de { $limit } faces. Use penalty (por exemplo, 10).
constraints-kinked = subject-to: o gradus não consegue projetar sobre { $constraint } a partir deste início, por causa dos cantos. Use penalty (por exemplo, 10) ou comece dentro.
optimizer-cannot-project = { $optimizer } reescala o gradiente, e a projeção o levaria a um ponto errado. Use penalty (por exemplo 10), ou gd, momentum, nesterov ou svrg.
optimizer-needs-batch = { $optimizer } precisa de dados em lotes: indique também batch.
optimizer-needs-hessian = { $optimizer } trabalha com a hessiana, que se limita a { $limit } parâmetros, e este problema tem { $count }. Use adam ou gd.
l1-cannot-project = l1 não pode ser combinado com a projeção sobre restrições. Defina penalty (por exemplo, 10).
line-search-needs-full-batch = a busca em linha precisa de todos os dados a cada passo: ponha batch em full ou line-search em none.
schedule-unknown = aceita { $names }, ou uma fórmula em t e T, o que "{ $name }" não é.
schedule-no-value = schedule: { $formula } é negativo ou não tem valor em t = { $t }.
model-no-feature = o modelo não usa nenhum atributo. As colunas são { $columns }.
view-unsuitable = este problema pode ser desenhado como { $kind }.
figure-size = aceita uma largura e uma altura de { $least } a { $most }, como 800x600.
note-classes = Classes: { $positive } é +1, { $negative } é −1.
note-outputs = Classes, na ordem das saídas: { $classes }.
note-parameters = Os parâmetros do modelo são { $names }.
note-start-moved = O início violava uma restrição e foi movido para ({ $point }).
note-upgraded = Este arquivo é do gradus 0.1, por isso mantém os padrões daquela versão: { $settings }.

## What each setting does

setting-example = Um exemplo incluído; gradus list os mostra
setting-setup = Um arquivo de ajustes salvo
setting-function = Minimiza uma fórmula, como "x^2 + 3y^2"
setting-data = Ajusta um modelo a um arquivo CSV, de texto, xlsx ou ods; - é a entrada padrão
setting-points = Ajusta um modelo a pontos digitados, como "1,2; 2,4"
setting-generate = Ajusta um modelo a dados sintéticos
setting-rows = Quantas linhas gerar: 40, ou 200 para circle, xor, moons e spiral
setting-classes = Quantas classes tem blobs ou spiral; a perda é então softmax
setting-noise = O desvio do ruído gerado
setting-decimal = O separador decimal de um arquivo ambíguo
setting-sheet = A planilha de uma pasta de trabalho, por nome ou posição
setting-skip = Pula as primeiras N linhas do arquivo
setting-target = A coluna a prever, por nome ou posição, ou uma fórmula como "log(preco)"
setting-features = As colunas com que se prevê, ou fórmulas delas; o texto vira colunas 0/1
setting-ignore = Colunas que ficam de fora
setting-degree = Usa todos os produtos das variáveis até este grau
setting-holdout = A fração das linhas que fica reservada fora do ajuste, como 0.25
setting-split = Quais linhas são reservadas: sorteadas com a semente, ou as últimas
setting-model = Um modelo que não seja uma reta, como "a*exp(b*x)"
setting-hidden = Uma rede com estas camadas ocultas, como 8,8
setting-activation = O que cada neurônio oculto faz com a sua soma
setting-init = Os pesos iniciais de uma rede: xavier, he (padrão com relu), zeros ou um desvio
setting-no-intercept = Omite o intercepto b, ou todos os vieses de uma rede
setting-standardize = Escala cada atributo para média 0 e desvio 1
setting-loss = Como se mede o erro de uma previsão
setting-positive = O rótulo que conta como +1
setting-maximize = Sobe em vez de descer
setting-subject-to = Uma restrição, como "x^2+y^2<=1"; pode ser repetida
setting-start = Os parâmetros iniciais, como 1,-2; um número para todos; ou random
setting-seed = Decide as linhas, o início e os dados aleatórios
setting-lr = A taxa de aprendizado; auto escolhe uma redonda que desce
setting-optimizer = A regra de atualização
setting-momentum = A parte da velocidade que se mantém a cada passo
setting-momentum-form = Qual convenção o momento segue
setting-eps = O número pequeno que evita dividir por zero
setting-eps-inside = Põe eps dentro da raiz quadrada
setting-rho = Por quanto tempo o RMSProp lembra os gradientes ao quadrado
setting-beta1 = Por quanto tempo o Adam lembra os gradientes
setting-beta2 = Por quanto tempo o Adam lembra os gradientes ao quadrado
setting-weight-decay = Quanto o AdamW encolhe os parâmetros
setting-schedule = Multiplica a taxa: constant, inverse, exponential, step, cosine, warmup ou uma fórmula em t e T
setting-horizon = O T do cronograma da taxa; normalmente, a duração
setting-line-search = Escolhe a taxa de novo a cada passo
setting-batch = Linhas usadas em cada passo, ou full
setting-order = A ordem em que os lotes tomam as linhas
setting-delta = Onde a perda de Huber passa de quadrática a reta
setting-l2 = Soma (λ/2)‖w‖², que mantém os pesos pequenos
setting-l1 = Soma λ₁‖w‖₁, que pode deixar pesos exatamente em zero
setting-clip = Encurta o gradiente para este comprimento quando é mais longo
setting-penalty = Penaliza as restrições violadas em vez de projetar
setting-steps = Para depois de tantos passos
setting-epochs = Para depois de tantas passagens pelos dados
setting-tol = Parar quando o gradiente for curto assim; auto decide sem depender das unidades
setting-patience = Para quando a perda de validação foi medida tantas vezes sem melhorar o seu mínimo
setting-at = Muda hiperparâmetros a partir de um passo, como "5:lr=0.01"; pode ser repetido
setting-vs = Põe mais uma execução na corrida, como "optimizer=adam lr=0.1"; pode ser repetido
setting-view = O gráfico a mostrar
setting-axes = Os parâmetros dos eixos do gráfico
setting-worked-row = Qual linha do passo o cálculo detalhado de uma rede acompanha
setting-worked-weight = Qual peso ele acompanha, como w2_1_3
setting-zoom = Amplia os gráficos de parâmetros; abaixo de 1 mostra mais
setting-scale = A escala do eixo da perda
setting-speed = Passos por segundo, ou max
setting-lang = O idioma
setting-glyphs = Com que se desenham os gráficos
setting-color = Se usa cor
setting-output = Escreve neste arquivo
setting-format = A forma da saída
setting-every = Mantém uma a cada N linhas, e a última
setting-last = Mantém só a última linha
setting-digits = Casas decimais mostradas numa tabela
setting-explain = Desenvolve as contas de cada passo
setting-fractions = Mostra frações exatas enquanto forem curtas
setting-worksheet = Imprime o problema com uma tabela vazia, para gradus check
setting-play = Inicia o temporizador de imediato
setting-from = A menor taxa a testar
setting-size = A largura e a altura da figura, em pixels (pontos em PDF)
setting-title = O título da figura
setting-theme = O fundo da figura
setting-to = A maior taxa a testar
setting-listen = O endereço de escuta; 0.0.0.0:2222 abre para a sala
setting-headless = Funciona como serviço, sem tela do professor
setting-host-key = A chave privada do servidor; é criada se faltar
setting-authorized-keys = Chaves públicas que entram sem o código
setting-max-students = Quantos podem se conectar ao mesmo tempo
setting-record = Onde fica o registro da aula; se já houver um, é retomado
setting-lesson = Uma lição a oferecer; a aula começa com a primeira
setting-end-after = Os minutos que uma aula dura sem professor nem estudantes
setting-students = A lista da turma: um nome por linha, ou uma tabela
setting-decimals = As casas decimais com que devem arredondar
setting-feedback = Escreve também um texto para cada estudante nesta pasta

## The command line

command-gradus = Veja a descida do gradiente passo a passo. Sem comando, abre o visualizador.
command-run = Imprime a tabela de iterações
command-sweep = Testa uma faixa de taxas de aprendizado
command-check = Procura o primeiro erro de uma tabela feita à mão
command-plot = Salva um gráfico como SVG, PNG, PDF ou GIF animado
command-lesson = Abre uma lição guiada
command-serve = Abre o visualizador e deixa uma turma entrar por SSH
command-attach = Volta a uma aula sua que ainda está em andamento
command-passcodes = Imprime o usuário e o código de cada estudante, para distribuir
command-assign = Escreve uma folha de tarefa para cada estudante, com seus próprios números
command-marks = Imprime uma linha por estudante, de uma tarefa ou do registro de uma aula
command-list = Lista os exemplos e as lições
command-completions = Imprime o autocompletar para um shell
command-man = Imprime a página de manual
cli-usage = Uso:
cli-commands = Comandos
cli-options = Opções
cli-settings = Ajustes
cli-default = (padrão: { $value })
cli-help = Mostra esta ajuda
cli-version = Mostra a versão
cli-table = A tabela a conferir; - é a entrada padrão
cli-lesson = Uma lição incluída ou um arquivo; sem ela, continua de onde você parou
cli-shell = bash, zsh, fish, powershell ou elvish
cli-class = Qual aula, se houver várias em andamento: a porta ou o registro
cli-record-folder = O registro da aula, como em serve --record
cli-homework-folder = Onde ficam as folhas e o seu gabarito
cli-marks-folder = A pasta que assign escreveu, ou a de serve --record
cli-handed-in = Os arquivos entregues, ou pastas com eles; sem nenhum, os de sheets
cli-missing = falta { $word }.
cli-needs-value = { $word } precisa de um valor.
cli-unexpected = "{ $word }" não é esperado aqui.
cli-see-help = Veja gradus --help.
cli-needs-terminal = este comando precisa de um terminal.
cli-terminal = o terminal
cli-not-in-csv = CSV leva só os números; use outro formato com explain ou fractions.
cli-too-many-digits = aceita no máximo { $limit }.
list-examples = Exemplos (gradus --example NOME)
list-lessons = Lições (gradus lesson NOME)

## Data

data-note = Prevendo { $target } a partir de { $features }, com { $rows } { $rows ->
        [1] linha
       *[other] linhas
    }.{ $unused ->
        [0] {""}
       *[other] {" "}Sem uso: { $columns }.
    }{ $skipped ->
        [0] {""}
       *[other] {" "}Linhas puladas por célula vazia: { $skipped }.
    }{ $ignored ->
        [0] {""}
       *[other] {" "}Linhas tomadas como título, total ou rodapé: { $lines }.
    }
data-place = linha { $line }, coluna { $column }
data-not-a-number = "{ $text }" não é um número.
data-no-header = Não há cabeçalho, então a primeira linha são dados.
data-mostly-skipped = A maioria das linhas foi pulada: deixe de fora uma coluna quase vazia com --target e --features.
data-ambiguous = "{ $text }" pode ser { $small } ou { $large }. Indique o separador decimal com --decimal comma|point.
data-stray-comma = "{ $text }" tem vírgula decimal, mas esta coluna é lida com ponto. Corrija, ou veja --decimal.
data-stray-point = "{ $text }" tem ponto decimal, mas esta coluna é lida com vírgula. Corrija, ou veja --decimal.
data-misshapen = a linha { $line } não tem as { $width } células da tabela. Há um separador, ou uma vírgula decimal, dentro de uma célula sem aspas?
data-open-quote = as aspas antes de "{ $text }" não são fechadas.
data-binary = isto não é uma tabela em texto, xlsx ou ods. Salve como CSV (UTF-8) e tente de novo.
data-empty = não contém nada.
data-no-rows = não tem linhas de números.
data-no-complete-rows = em todas as linhas falta uma célula em alguma coluna usada. Escolha outras com --features.
data-too-large = os dados podem ter no máximo 2 GiB e 100 milhões de células.
data-unreadable = não pode ser lido: { $reason }
data-no-column = não existe a coluna "{ $name }". As colunas são { $columns }.
data-no-sheet = não existe a planilha "{ $name }". As planilhas são { $sheets }.
data-no-sheets = sheet foi indicado, mas isto não é uma pasta de trabalho.
data-no-target = não sobra nenhuma coluna para ser o alvo, entre { $columns }.
data-no-features = não há nenhuma coluna numérica para prever { $target }, entre { $columns }.
data-no-features-hint = Para uma coluna de rótulos use --loss logistic; numa de números, tire as unidades.
data-target-as-feature = { $column } é o alvo, então não pode ser também um atributo.
data-feature-twice = { $column } aparece duas vezes.
data-constant = { $column } nunca varia, então não pode ser escalada. Deixe-a de fora com --ignore.
data-not-two-classes = esta perda precisa de dois rótulos, e { $column } tem { $labels }. Use --loss softmax, ou indique qual é +1 com --positive.
data-one-class = um classificador precisa de ao menos duas classes, e { $column } só tem { $label }.
data-too-many-classes = { $column } tem mais de { $limit } valores diferentes: são classes demais. Indique outra coluna com --target.
data-too-many-labels = { $column } é texto com mais de { $limit } rótulos diferentes, demais para dar uma coluna a cada um.
data-all-labels-differ = { $column } é texto diferente em cada linha, então não serve para prever. Se contém números, tire as unidades.
data-one-label = { $column } só tem o rótulo { $label }, então não serve para prever.
data-one-fitted-label = { $column } só tem o rótulo { $label } nas linhas do ajuste, então não serve para prever.
data-text-in-formula = { $formula } precisa de números, e { $column } é texto.
data-formula-constant = "{ $formula }" não usa nenhuma coluna.
data-undefined = { $formula } não tem um valor finito na linha { $line }.
points-undefined = { $formula } não tem um valor finito no ponto { $line }.
data-held-out = Linhas reservadas para validação: { $held }. Linhas do ajuste: { $fitted }, numeradas entre si.
data-unseen-classes = Nenhuma linha do ajuste é destas classes, então elas não podem ser aprendidas: { $classes }.
data-only-centred = Centradas sem escalar, porque não variam nas linhas do ajuste: { $features }.
data-text-columns = O texto só é usado se for pedido ({ $columns }): --features o inclui, e --loss softmax o prevê.
data-no-label = { $column } não tem o rótulo "{ $label }". Tem { $labels }.
data-sheet = Planilha: { $sheet }.
data-in-sheet = planilha { $sheet }
data-uncomputed = a linha { $line }, coluna { $column } tem uma fórmula que nunca foi calculada. Abra o arquivo num programa de planilhas, recalcule e salve.
data-durations = As durações são lidas em dias.
data-identifiers = Tomadas como identificadores: { $columns }; --features permite usá-las.
data-constants = Ficam de fora porque nunca variam: { $columns }.
data-skip-hint = Se houver texto acima da tabela, pule essas linhas com --skip N.
data-ignore-hint = Corrija, ou deixe a coluna de fora com --ignore { $column }.
data-labels-hint = Para prever rótulos use --loss logistic (dois) ou --loss softmax (mais), ou indique outra coluna com --target.
data-all-skipped = não há nada depois das { $lines } linhas que skip pula.
data-too-wide = uma tabela pode ter no máximo { $limit } colunas, e uma linha 8 MiB. Cada registro deve ficar na sua própria linha.
data-ignored-and-used = { $column } aparece em ignore, então não pode ser usada também.
data-sheet-hint = Foi lida a planilha { $sheet }; --sheet escolhe outra.
points-form = Escreva os pontos como "1,2; 2,4" ou "(1,2),(2,4)", com ponto decimal.
points-place = points: ponto { $line }, { $column }
points-point = ponto { $place } ({ $text })
points-width = tem { $found } { $found ->
        [1] valor
       *[other] valores
    }, e o primeiro tem { $expected }.

## Files

file-line = linha { $line }
file-toml = o arquivo não é válido: { $reason }
file-version = este arquivo tem o formato { $found }, e esta versão lê até o { $known }.
file-prose = aqui é preciso um texto, ou um para cada um de en, es e pt.
file-value = este tipo de valor não cabe aqui.
file-nested = um arquivo não pode abrir outro arquivo de ajustes.
file-not-found = esse arquivo ou pasta não existe.
file-denied = permissão negada.
file-disk-full = o disco está cheio.
file-is-folder = é uma pasta, não um arquivo.
file-too-large = um arquivo deste tipo pode ter no máximo 1 MiB.
file-extension = o nome deve terminar em um destes: { $extensions }.
file-keyboard = a entrada padrão só pode ser lida quando o gradus inicia.
file-save-piped = os dados vieram da entrada padrão, e um arquivo de ajustes não os encontraria. Salve-os num arquivo e abra-o.
file-not-written = { $path } não foi escrito
file-written = { $path } foi escrito.
notice-working = Trabalhando… Esc desiste.
file-working = Trabalhando…
file-is-input = esta execução lê desse arquivo. Escolha outro nome.
file-exists = ele já existe, e o gradus terminou sem resposta sobre substituí-lo.
file-would-not-open = ele não poderia ser aberto de novo
file-kept = Nada foi gravado; o arquivo ficou como estava.

## Tables and summaries

column-epoch = época
column-batch = linhas
column-full-loss = { $symbol } total
column-holdout-loss = L val.
column-accuracy = acerto
column-holdout-accuracy = acerto val.
describe-model = h(x) = { $prediction }
describe-network = rede { $shape } ({ $activation })
describe-maximize = maximizar { $formula }
describe-constraints = sujeito a { $constraints }
describe-automatic = { $rate } (automática)
describe-standardized = atributos padronizados
describe-change = a partir de t = { $t }: { $tuning }
explain-row = linha
explain-extra-terms = Soma-se: { $terms } = { $loss }, com gradiente { $slope }
explain-penalty = g (h com =) é o lado esquerdo de uma restrição menos o direito, o inverso com ≥; puxa com μ·g·∇g.
explain-many-rows = O gradiente reúne o erro de cada linha vezes ∂h/∂θ; são linhas demais para listar.
explain-unlisted = As somas incluem mais { $rows } { $rows ->
        [1] linha
       *[other] linhas
    }.{ $idle ->
        [0] {""}
       *[other] {" "}Linhas que não somam nada: { $idle }.
    }
explain-count = k = { $count }, o número deste passo contado a partir de 1
explain-turn = Este passo só move { $name }: e vale 1 para ele, e 0 para os outros
explain-line-search = γ = { $rate }, pela busca em linha { $search }
explain-projected = Projetado sobre as restrições: { $name } = { $point }
explain-proximal = O gradiente não inclui l1. Após o passo, cada peso se aproxima γ·λ₁ de 0.
backprop-row = Linha { $row }, com y = { $y }{ $rows ->
        [1] {""}
       *[other] {" "}(uma das { $rows } deste passo)
    }
backprop-class = { $label }, a classe da saída { $output }
backprop-forward = Para a frente: z = W·a{ $bias }, e depois a = { $activation }(z)
backprop-forward-linear = Para a frente: z = W·x{ $bias }
backprop-loss = Perda, com h = z{ $layer }: ℓ = { $formula } = { $loss }
backprop-loss-softmax = Perda, com p = softmax(z{ $layer }): ℓ = { $formula } = { $loss }
backprop-backward = Para trás: δ = ∂ℓ/∂z é { $last }, e depois (Wᵀ·δ){ $slope }
backprop-backward-linear = Para trás: δ = ∂ℓ/∂z é { $last }
backprop-weight = { $name } é o peso de { $source } no neurônio { $unit } da camada { $layer }
backprop-bias = { $name } é o viés do neurônio { $unit } da camada { $layer }
backprop-slope = ∂L/∂{ $name } = { $slope }, { $origin }
backprop-slope-with-terms = ∂L/∂{ $name } = { $own } + { $added } = { $slope }, { $origin } e os termos somados
backprop-mean = { $rows ->
        [1] desta única linha
       *[other] a média das { $rows } linhas
    }
backprop-sum = { $rows ->
        [1] desta única linha
       *[other] a soma das { $rows } linhas
    }
backprop-corrected = a do lote, corrigida como segue
cannot-diverged = O próximo passo passaria de 1e100: a execução divergiu.
cannot-undefined = O próximo passo cai onde não há valor.
cannot-singular = A hessiana não tem inversa aqui; o método de Newton não pode seguir.
cannot-stalled = A busca em linha ou a projeção não encontra como seguir.
cannot-converged = A execução já está na resposta: nenhum passo a melhora.
cannot-early = A perda de validação parou de melhorar.
stop-steps = inacabada
stop-converged = convergiu
stop-early = parada antecipada
stop-diverged = divergiu
stop-undefined = indefinido
stop-singular = singular
stop-stalled = travada
summary-running = A execução está no passo { $steps }.
summary-steps = Parou depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }, o limite.
summary-converged = Convergiu depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
summary-early = Parada antecipada após { $steps } { $steps ->
        [1] passo
       *[other] passos
    }: a perda de validação não melhorou dentro do prazo de patience.
summary-diverged = Divergiu depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }: o próximo passa de 1e100.
summary-undefined = Parou depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }: o próximo não está definido.
summary-singular = Parou depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }: a hessiana é singular.
summary-stalled = Travou depois de { $steps } { $steps ->
        [1] passo
       *[other] passos
    }: a busca em linha ou a projeção não avança.
summary-all-rows = Isso é com todas as linhas; na tabela, { $symbol } e o gradiente são os de cada lote.
summary-counts-l1 = Esse gradiente inclui l1; o da tabela, não.
summary-place = Em { $point }: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-place-of-many = Com { $count } parâmetros: { $symbol } = { $loss }, { $slope } = { $residual }.
summary-cycling = A execução está em ciclo: volta sempre aos mesmos pontos.
summary-kkt = resíduo KKT
point-minimum = É um mínimo.
point-maximum = É um máximo.
point-saddle = É um ponto de sela: o terreno sobe numa direção e desce em outra.
point-flat-or-kink = Isto é terreno plano ou um bico, onde a inclinação conta como 0 e a curvatura não diz que ponto é.
point-flat = O terreno é plano aqui, e a curvatura não permite saber que tipo de ponto é este.
point-flat-on-a-boundary = Dentro das restrições não há inclinação por onde seguir, e a curvatura não permite saber que tipo de ponto é este.
constraint-active = { $text } está ativa, com multiplicador { $multiplier }.
constraint-inactive = { $text } não está ativa.
constraint-violated = { $text } é violada por { $excess }; seu multiplicador é cerca de { $multiplier }.
summary-accuracy = Acurácia: { $right } de { $of } linhas ({ $percent } %).
summary-holdout = Nas linhas de validação a perda é { $loss }. { $quality }
summary-holdout-best = A perda de validação foi mínima no passo { $step }: { $loss }.
summary-zeros = Pesos exatamente em zero: { $zeros } de { $weights } ({ $names }).
summary-no-zeros = Nenhum peso é exatamente zero.
summary-no-zeros-by-sign = Nenhum peso é exatamente zero: só gd, svrg e coordinate param um peso ali.
summary-dead = Neurônios mortos, desligados em todas as linhas do ajuste: { $units }.
summary-saturated = Neurônios saturados, que quase não deixam passar gradiente em quase todas as linhas do ajuste: { $units }.
summary-no-hessian = A curvatura não é dada: a hessiana é calculada com no máximo { $limit } parâmetros.
summary-hessian-too-dear = A curvatura não é dada: esta hessiana demoraria demais.
summary-original-units = Nas unidades originais: { $point }.
summary-least-squares = Os mínimos quadrados dão { $point }, com L = { $loss }.
summary-least-squares-original = Ou seja, nas unidades originais: { $point }.
summary-not-unique = Algumas variáveis dependem umas das outras, salvo arredondamento, por isso há outras soluções igualmente boas.
summary-ridge = Com l2, o mínimo (ridge) fica em { $point }, com L = { $loss }.
scope-exact = igual em toda parte
scope-local = local
summary-curvature = Curvatura ({ $scope }): { $value }.
summary-curvatures = Curvatura ({ $scope }): de { $low } a { $high }.
summary-condition = Curvatura ({ $scope }): de { $low } a { $high }; o número de condição é κ = { $condition }.
summary-level = Curvatura ({ $scope }): { $high } onde é mais forte e, em alguma direção, fraca demais para medir.
summary-rates = Com essa curvatura a melhor taxa é { $best }, e as maiores que { $limit } divergem.
summary-rates-close = Com essa curvatura as taxas maiores que { $limit } divergem, e a melhor fica logo abaixo.
summary-limit = Com essa curvatura as taxas maiores que { $limit } divergem.
summary-limit-here = Aqui o limite da taxa é de cerca de { $limit }; em outros pontos ele muda.
summary-rates-here = Aqui a melhor taxa é de cerca de { $best }, e o limite, de { $limit }; em outros pontos eles mudam.
advice-noise = Cada lote puxa para o seu lado, e esse ruído pesa mais que o gradiente completo.
advice-weight-decay = A execução para onde a força de weight-decay equilibra a inclinação.
advice-separable = As classes podem ser separadas, no todo ou em parte, por isso a perda não tem mínimo: pesos maiores sempre a reduzem.
advice-unbounded = Há uma direção em que a função melhora sem fim, por isso nenhum ponto é o melhor.
advice-domain = Um passo leva aonde a função, sua inclinação ou o cronograma da taxa não tem valor.
advice-singular = A curvatura é zero em alguma direção, salvo arredondamento, por isso o passo de Newton não está definido.
advice-stalled = A busca não encontra onde parar ao longo do passo.
advice-unscaled = As variáveis não estão escaladas: o tamanho ou a distância do zero faz da perda um vale estreito.
advice-unscaled-network = As variáveis estão sem escala, e os pesos iniciais de uma rede supõem tamanhos perto de 1.
advice-rate-high = Os passos são longos demais e passam do ponto.
advice-rate-low = A taxa é pequena, por isso os passos são curtos.
advice-ill-conditioned = O terreno é um vale estreito, muito mais curvo numa direção do que em outra.
advice-kink = A perda tem quinas, onde o gradiente não diminui.
advice-plateau = A execução termina onde o gradiente é quase zero, e por isso tem pouco com que se orientar.
advice-saddle = A execução para, mas há pontos melhores logo ao lado.
advice-loose-tol = O gradiente é menor que tol, mas ainda falta chegar aonde ele seria zero.
advice-unfinished = A execução termina antes de convergir.
advice-overfit = O modelo sobreajusta: sua perda é muito menor nas linhas do ajuste do que nas de validação.
advice-symmetric = Os neurônios de uma camada começaram iguais, então dão os mesmos passos e continuam iguais.
advice-dead = Todos os neurônios de uma camada estão mortos, então a rede dá a mesma saída em todas as linhas do ajuste.
advice-large-target = A rede supera pouco ou nada uma constante. Seus pesos iniciais supõem variáveis e um alvo de tamanho perto de 1, e este alvo é muito maior. standardize escala as variáveis, e target aceita uma fórmula como y/1000.
advice-vanishing = O gradiente desaparece no caminho de volta: no início, a primeira camada recebe menos de um centésimo do da última.
remedy-converges = Com { $remedy } converge em { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
remedy-reaches = Com { $remedy } chega a { $symbol } = { $loss } em { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
remedy-holdout = Com { $remedy } a perda de validação é { $loss } após { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
remedy-played-on = Se continuar, termina no passo { $steps } ({ $result }).
remedy-race = Aperte b para ver as duas numa corrida.
remedy-trying = Testando alguns remédios…
remedy-none = Não foi encontrado nenhum remédio que melhore esta execução.
remedy-other-answer = A penalidade ou as restrições passam a agir sobre outros pesos, então a solução não é a mesma.
sweep-steps = passos
sweep-result = resultado
sweep-fastest = A melhor: γ = { $rate } converge em { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
sweep-furthest = Nenhuma convergiu. A melhor: γ = { $rate } chega a { $loss } em { $steps } { $steps ->
        [1] passo
       *[other] passos
    }.
sweep-none = Nenhuma taxa desta faixa terminou.
sweep-empty = from não pode ser maior que to.
sweep-one-run = { $name }: uma varredura testa uma só execução com ajustes fixos.

## Checking

check-correct = Correto: { $cells } { $cells ->
        [1] célula confere
       *[other] células conferem
    } com a execução.
check-mistake = Primeiro erro: em t = { $t }, { $column } diz { $given } mas deveria ser { $expected }.
check-also = Ou então: { $cause }
check-factor-of-two = Sobra ou falta um fator 2: confira a derivada e a taxa.
check-convention = A tabela inteira está certa com { $setting }.
cause-loss-factor = Sobra ou falta um fator 2: veja se a perda divide por N ou por 2N.
cause-missing-mean = A soma das linhas não foi dividida por N.
cause-sign = Há um sinal trocado: a descida vai contra o gradiente.
cause-sequential-update = Um parâmetro foi atualizado antes de calcular o gradiente do outro. Atualize todos de uma vez.
cause-no-bias-correction = Falta a correção de viés do Adam, a divisão por 1 − β^k.
cause-no-activation-slope = Falta a inclinação da ativação, f′(z): cada δ é multiplicado por ela na volta.
cause-updated-weights = δ voltou por pesos já atualizados. Use os anteriores até ter todos os gradientes.
cause-missing-bias = Faltam os vieses nas somas z.
cause-arithmetic = Nenhum deslize comum dá esse número; confira as contas.
cause-truncated = O número foi cortado em vez de arredondado.
cause-not-a-number = A célula deve conter um número.
cause-unfinished = Falta preencher a célula.
cause-other-start = O início não é o que foi pedido.
cause-few-decimals = O número tem menos casas decimais do que foi pedido.
check-blank = { $cells ->
        [1] Resta
       *[other] Restam
    } { $cells } em branco.
check-untouched = só o ponto inicial está preenchido.
check-empty = não há números para conferir.
check-no-header = a tabela precisa de uma primeira linha com os nomes das colunas, dentre { $columns }.
check-unknown-column = "{ $name }" não é uma coluna deste problema, que tem { $columns }.
check-order = os passos devem estar em ordem crescente.
check-step-number = um passo é um inteiro até { $limit }, não "{ $text }".
check-too-many-cells = há mais células que as { $width } colunas. Com vírgula decimal, separe as células com ponto e vírgula.
check-needs-rate = lr: indique a taxa de aprendizado com que a tabela foi feita.
check-needs-start = start: indique o início, ou escreva todos os parâmetros na primeira linha.
check-run-ends = a execução não pode passar do passo { $t }, mas a tabela passa.
check-from-worksheet = Usando os ajustes escritos na folha: { $command }
check-bad-command = o comando escrito na folha não pode ser lido; indique você os ajustes.
check-unfinished = Incompleto: não há erros antes de t = { $t }, onde falta { $column }.
check-units-need-one-row = z, a e δ de um neurônio só são corrigidos se cada passo usa uma linha (um ponto, ou --batch 1), numa rede de no máximo 12 neurônios.
worksheet-title = Folha de exercícios
worksheet-many-points = As { $rows } linhas são demais para listar. São as de: { $command }
worksheet-points = Dados: { $points }
worksheet-rule = Cada passo, sendo g o gradiente, com k contando de 1 e todo estado começando em 0: { $rule }
worksheet-batches = O gradiente e a perda de cada linha são só os do seu lote, e N é o tamanho desse lote.
worksheet-network = w2_3_1 é o peso da entrada 1 no neurônio 3 da camada 2. Esse neurônio tem o viés b2_3, a soma z2_3, a saída a2_3 e δ2_3 = ∂ℓ/∂z2_3. A última camada não tem ativação.
worksheet-instructions = Preencha cada linha e confira com: gradus check ARQUIVO
worksheet-keys = Digite nas células. Tab ou setas movem, Enter confere, Esc fecha.
worksheet-too-wide = a folha na tela aceita no máximo { $limit } parâmetros.
list-empty = não contém nenhum nome.
list-no-name = falta o nome.
list-long-name = um nome pode ter no máximo { $limit } caracteres.
list-too-long = uma turma pode ter no máximo { $limit } nomes.
list-twice = "{ $name }" está nas linhas { $first } e { $second }. Dê a cada estudante um nome diferente, na primeira coluna ou em uma com o título "nome".
homework-student = Estudante: { $name }
homework-instructions = Preencha cada linha com { $decimals } { $decimals ->
        [1] casa decimal
       *[other] casas decimais
    }. Você pode continuar com os números da sua tabela, mas não arredonde mais nada.
homework-one-run = uma tarefa tem uma só execução, e isto é uma corrida de várias.
homework-too-large = uma tarefa tem de 1 a { $steps } passos, e no máximo { $parameters } parâmetros e { $rows } linhas de dados.
homework-not-exact = uma folha dá seus dados com cinco algarismos, e estes precisam de mais. Use números mais redondos, sem standardize.
homework-no-convergence = lr: com esta taxa, nenhum dos números testados converge. Diminua-a ou não a indique.
homework-no-numbers = não foram achados números inteiros ou meios a partir dos quais este problema converge, com um primeiro passo que apareça em { $decimals } casas decimais.
homework-too-few = só foram achadas { $count } folhas diferentes que convergem. Não indique lr, ou dê ao problema mais pontos ou parâmetros.
homework-exists = { $folder } contém o gabarito de outra tarefa, que talvez já tenha sido distribuída. Escolha outra pasta.
homework-in-the-way = { $path } já existe, por isso nada foi escrito. Mova-o ou escolha outra pasta.
homework-written = { $count } { $count ->
        [1] folha escrita
       *[other] folhas escritas
    } em { $folder }. Para imprimir todas, abra { $printable }.
homework-keep = Não compartilhe { $key } nem { $answers }.
marks-student = estudante
marks-score = nota
marks-cause = causa
marks-note = observação
marks-place = Primeiro em t = { $t }, em { $column }.
marks-unknown = Não foi achado o nome de nenhum estudante neste arquivo. Ponha-o no nome do arquivo.
marks-numbers-of = Feita com os números de { $name }.
marks-one-number-from = Combina melhor com os números de { $name }, embora um só descuido possa explicar isso.
marks-passed-over = Também entregou, e não foi contado: { $files }
marks-summary = Corrigidas: { $marked } de { $students }. Com a nota máxima: { $full }.
marks-slips = Primeiros erros, do mais comum ao menos: { $slips }.
marks-no-key = { $folder } não tem nem o gabarito que assign escreve nem o registro de uma aula.
marks-too-many = é possível corrigir no máximo { $limit } arquivos de uma vez.
marks-not-a-file = não é um arquivo comum.
marks-not-homework = arquivos e --feedback são para tarefas, e esta pasta tem o registro de uma aula.
marks-days = dias
marks-minutes = minutos
marks-answered = enquetes
marks-right = acertos
marks-goals = metas
marks-solutions = soluções vistas
marks-class-summary = Dias de aula: { $days }. Enquetes com resposta certa: { $polls }. Metas propostas: { $goals }.
marks-poll = { $column } ({ $question }): a resposta é { $answer }; certas: { $right } de { $count }.
marks-poll-unmarked = { $column } ({ $question }): não vale nota; respostas: { $count }.
marks-goal = { $column } ({ $line }): cumprida por { $count }.
feedback-score = Nota: { $percent }%
feedback-nothing = Nenhum trabalho foi entregue.
feedback-unreadable = Não foi possível ler o arquivo: { $reason }
feedback-other-numbers = Esta tabela foi feita com os números de outro estudante, não com os seus.
feedback-follows = As células seguintes foram bem deduzidas, e valem seus pontos.
feedback-more-wrong = Há mais { $count } { $count ->
        [1] célula que não vale
       *[other] células que não valem
    } pontos.
feedback-unfinished = Além disso, a tabela está incompleta.

## The screen

screen-too-small = Amplie para { $width }x{ $height }. q sai.
header-paused = pausado
header-playing = rodando { $speed }/s
header-playing-max = rodando
header-computing = calculando
header-epoch = época { $epoch }
status-starting = no início
status-converging = convergindo
status-crawling = muito lento
status-improving = melhorando
status-overshooting = ultrapassa
status-cycling = em ciclo
status-diverging = divergindo
status-wandering = vagueia
status-sampling = 1a época
status-converged = convergiu
status-overfitting = sobreajusta
table-title = Iterações
table-title-of = Iterações: { $run }
table-more-columns = mais { $count } { $count ->
        [1] coluna
       *[other] colunas
    } se ampliar
panel-title = Hiperparâmetros
panel-more = mais { $count }
panel-lr = taxa
panel-steps = passos
panel-layer = {"  "}camada { $number }
panel-automatic = { $rate } (auto)
panel-rate-now = { $rate } → { $now }
gauge-best = melhor { $rate }
gauge-limit = limite { $rate }
gauge-local-limit = limite local { $rate }
gauge-none = Sem limite fixo aqui.
gauge-try-sweep = Tecle s para testar taxas.
gauge-hidden = A melhor taxa está oculta.
forecast-cycles = vai repetir um ciclo
forecast-diverges = vai divergir
forecast-early = { $steps ->
        [1] para cedo em 1 passo
       *[other] para cedo em { $steps } passos
    }
forecast-halts = { $steps ->
    [1] trava após 1 passo
       *[other] trava após { $steps } passos
    }
forecast-unfinished = { $steps ->
    [1] não converge em 1 passo
       *[other] não converge em { $steps } passos
    }
forecast-converges = { $steps ->
    [1] converge em 1 passo
       *[other] converge em { $steps } passos
    }
zone-crawls = lenta
zone-stable = estável
zone-safe = segura
zone-best = quase ideal
zone-overshoots = ultrapassa
zone-cycles = ciclo
zone-diverges = diverge
zone-under-limit = abaixo
zone-over-limit = acima
footer-projected = → projetado: { $value }
pane-explain = O passo de t = { $from } a t = { $to }
pane-summary = Diagnóstico
banner-changed = Diferente do exemplo; R o restaura.
menu-title = Exemplos e lições
menu-lesson = Lição: { $title }
notice-converged = Convergiu no passo { $steps }. Espaço continua; d conta mais.
notice-steps = Chegou ao passo { $steps }. Espaço continua; d conta mais.
notice-early = Parada antecipada no passo { $steps }. Espaço continua; d conta mais.
notice-history-full = O histórico está cheio: guarda { $steps } passos ou { $mebibytes } MiB. r reinicia.
notice-hidden = Isso revelaria a resposta oculta.
notice-mouse-on = Mouse ativo: clique para começar ali, arraste a taxa, roda para o zoom. M o libera.
notice-mouse-off = Mouse inativo: já se pode selecionar texto.
notice-forecast-on = Previsão ativa: o traço tênue é aonde estes ajustes levam.
notice-forecast-off = Previsão inativa.
notice-no-pixels = Este terminal não informou que mostra imagens; os gráficos continuam em caracteres.
notice-slow-link = A conexão é lenta demais para pixels; os gráficos passam a caracteres. Troque com a tecla g.
notice-speed = Velocidade: { $speed } passos por segundo.
notice-speed-max = Velocidade: sem limite.
prompt-answer = Sua previsão:
prompt-vote = Sua resposta:
prompt-goto = goto aceita um passo, como goto 50.
prompt-needs = { $command } precisa de um nome depois.
prompt-one-run = Só há uma execução; acrescente outra com vs.
prompt-teacher-only = { $command } é para o professor de uma turma (gradus serve).
ask-replace = { $path } já existe. Substituir? (s/n)
ask-leave = Sair da aula? (s/n)
ask-end-class = Encerrar a aula para todos? (s/n)
ask-remove = Tirar { $name } da aula? (s/n)
ask-admit = Quem está em { $address } é mesmo { $name }? Receberia a cópia e as notas desse nome. (s/n)

## Charts

chart-loss-word = Perda
chart-slice = { $quantity } em função de { $parameter }
chart-contour = { $quantity } sobre { $first }, { $second }
chart-surface = { $quantity } como superfície
chart-time = { $quantity } ao longo do tempo
chart-rate = Taxa de aprendizado no tempo
chart-sweep = Resultado conforme a taxa
chart-data = Dados e modelo
chart-boundary = Dados e fronteira
chart-predicted = Previsto contra real
chart-scores = Pontuação de cada linha
chart-margins = Margem de cada linha sobre as outras classes
chart-network = Rede
chart-weights = Pesos
chart-gradient = Gradiente no tempo
chart-gradient-layers = Gradiente de cada camada
chart-principal = { $quantity } no plano do caminho
chart-holds = contém { $percent }% dele até t = { $step }
chart-strongest = só os pesos maiores
chart-first-and-last = primeira camada; tracejado: a última
chart-peaks = picos dos lotes
chart-dashed-held-out = tracejado: validação
chart-plus-held-out = + validação
chart-with-held-out = { $fitted }; validação: { $held }
axis-weight = peso
axis-rows-held-out-last = ajuste, depois validação
chart-computing = calculando…
chart-out-of-view = t = { $t } está fora; w enquadra
chart-model-out-of-view = h(x) está fora
chart-sample = com { $size } de { $rows } linhas
chart-slice-at = corte em { $values }
chart-slice-through = corte pelo ponto atual
chart-unequal = escalas diferentes
chart-log = escala logarítmica
chart-height = altura: { $symbol }, de { $low } a { $high }
chart-height-log = altura log: { $symbol }, de { $low } a { $high }
chart-accuracy = { $right } de { $of } certos
chart-share-right = { $share } certos
chart-picked = γ = { $rate }: { $result }, t = { $steps }, { $loss }
chart-picked-best = melhor γ = { $rate }: { $result }, t = { $steps }
axis-steps = passos
axis-epochs = épocas
axis-rows = linhas vistas
axis-predicted = h
legend-now = agora
legend-next = próximo
legend-forecast = previsão
legend-ghost = anterior
legend-tangent = tangente
legend-minimum = mínimo
legend-maximum = máximo
legend-lowest = o mais baixo visível
legend-highest = o mais alto visível
legend-local-minimum = mínimo local
legend-local-maximum = máximo local
legend-momentum = momento
legend-gradient-part = parte do gradiente
legend-unprojected = sem projetar
legend-infeasible = inviável
legend-constraint = restrição
legend-residual = resíduo
legend-margin = margem
legend-violates = viola a margem
legend-wrong = errada
legend-batch = lote
legend-perfect = ajuste perfeito
legend-full-loss = todas as linhas
legend-batch-loss = cada lote
legend-planned = por vir
legend-worse = pior
legend-fitted = ajuste
legend-fitted-rows = linhas do ajuste
legend-held-out = validação
legend-held-out-loss = val. { $loss }
legend-best-step = melhor passo
legend-boundary = fronteira
legend-followed = linha do cálculo
legend-first-layer = camada 1
legend-clip = clip c
legend-dead = morto
legend-saturated = saturado
chart-dead-units = mortos: { $count }
chart-saturated-units = saturados: { $count }
legend-zeros = { $zeros } de { $weights } em zero exato

## Keys

key-name-space = Espaço
key-step = um passo à frente
key-back = um passo atrás
key-epoch = ao fim da época
key-play = rodar ou pausar
key-speed = mais lento, mais rápido
key-ends = primeira, última linha
key-page = dez linhas atrás, à frente
key-select = escolher hiperparâmetro
key-tune = aumentar, diminuir
key-type = digitar o valor
key-restart = reiniciar com estes valores
key-restore = voltar à cena inicial
key-hide = ocultar a resposta
key-forecast = previsão sim ou não
key-enlarge = gráfico em tela cheia
key-view = próximo gráfico
key-explain = as contas do passo
key-summary = diagnóstico e conselho
key-sweep = testar muitas taxas
key-axes = outros eixos
key-parameter = escolher um parâmetro
key-row = escolher a linha do cálculo
key-anchor = cortar por este ponto
key-scale = escala linear ou log
key-focus = próxima execução
key-fractions = frações exatas
key-zoom = aproximar, afastar
key-fit = enquadrar o caminho
key-look = setas deslocam ou giram
key-move-start = setas movem o início
key-mouse = mouse sim ou não
key-glyphs = pixels ou caracteres
key-language = English, español, português
key-open = exemplos e lições
key-prompt = qualquer ajuste ou comando
key-help = esta ajuda
key-close = fechar
key-quit = sair
key-proceed = responder ou seguir
key-turn = voltar página, pular
key-hint = uma dica
key-follow = a do professor ou a sua
key-hand = levantar ou baixar a mão
key-roster = a lista da turma
hint-step = passo
hint-back = voltar
hint-play = rodar
hint-tune = ajustar
hint-restart = reiniciar
hint-view = vista
hint-explain = explicar
hint-open = abrir
hint-enlarge = ampliar
hint-help = ajuda
hint-close = fechar
hint-quit = sair
hint-proceed = seguir
hint-turn = páginas
hint-hint = dica
hint-follow = seguir
hint-hand = mão
hint-roster = lista
hint-pan = mover
hint-zoom = zoom
hint-nudge = mover o início
hint-pick = escolher
hint-take = usar esta taxa
hint-scroll = rolar
hint-parameter = peso
hint-row = linha
hint-choose = abrir
hint-show = mostrar
hint-attend = atender
hint-remove = tirar
help-title = Teclas
help-prompt = Depois de ":" digite um ajuste (lr=0.05, function=x^4, vs optimizer=adam) ou goto 50, save ARQUIVO, export ARQUIVO, lesson NOME, check, drop (uma execução). Tab completa.
help-class = Para a turma: assign TEXTO (distribuir esta cena; pode terminar em uma meta, como status=converged within=5), recall (chamar todos), poll (perguntar o próximo passo), poll PERGUNTA (pede um número), poll PERGUNTA | UMA | OUTRA, reveal RESPOSTA, say TEXTO, show NOME, admit NOME, remove NOME.
help-symbols = t é o passo, θ os parâmetros, L a perda, ∇L seu gradiente, γ a taxa de aprendizado, h o modelo e N o número de linhas. θ⁽³⁾ é θ no passo 3. O limite sob a taxa é 2 sobre a maior curvatura.

## Lessons

lesson-heading = { $title } · { $page }/{ $pages }
lesson-predict = Preveja { $cell } em t = { $t }: aperte Enter e digite.
lesson-your-turn = Sua vez. t dá uma dica.
lesson-answer-first = Primeiro preveja (Enter), ou pule esta página com a tecla ".".
lesson-right = Certo.
lesson-wrong = Não é { $answer }.
lesson-try-again = Enter tenta de novo; t dá uma dica.
lesson-goal-met = Conseguiu.
lesson-go-on = Enter para seguir.
lesson-see-rule = A regra está no pé da tela, e a tecla e a desenvolve toda.
lesson-then = { $first } e depois { $second }
lesson-solution = Um jeito: digite { $lines }
lesson-finished = Essa foi a última página. o abre os exemplos.
lesson-unknown = não existe a lição "{ $name }"; gradus list mostra todas.
lesson-no-pages = uma lição precisa de pelo menos uma página.
lesson-two-tasks = uma página pode ter predict ou goal, não os dois.
lesson-empty-goal = uma meta precisa de pelo menos uma condição.
lesson-holdout-needs-data = uma meta sobre as linhas de validação precisa de uma página com dados.
goal-count = aqui vai um número inteiro, não "{ $text }". A meta deve ficar no fim da linha.
goal-unknown = "{ $name }" não é uma condição de uma meta, que aceita { $names }.
goal-needs-classes = uma meta de acertos precisa de um problema com classes.
goal-share = os acertos são dados como fração de 0 a 1, como 0.9.
goal-met-already = esta execução já cumpre essa meta, então não haveria nada a fazer.
goal-status = estado “{ $status }”
goal-loss = perda menor que { $bound }
goal-holdout-loss = perda de validação menor que { $bound }
goal-accuracy = pelo menos { $percent }% de acertos
goal-holdout-accuracy = pelo menos { $percent }% de acertos na validação
goal-near = a { $distance } ou menos de ({ $point })
goal-uses = com { $settings }
goal-after = não antes do passo { $t }
goal-within = até o passo { $t }
goal-within-epochs = até a época { $epoch }

## The classroom

class-following = Você vê a execução do professor. Avance ou ajuste para ter sua própria cópia.
class-own = Você vê sua própria cópia. f segue o professor.
class-assigned = O professor entregou esta cena para você trabalhar.
class-following-shown = Você vê a execução de { $name }, que o professor mostra.
class-set-aside = Esta é uma cópia nova. :earlier traz a que você tinha.
class-no-earlier = não há cópia anterior.
class-recalled = O professor chamou todos. f volta à sua cópia.
class-handed-out = Todos agora têm uma cópia desta cena.
class-called-back = Todos seguem você de novo; as cópias ficam guardadas.
class-present = { $count } { $count ->
        [1] presente
       *[other] presentes
    }
class-showing = Mostrando a execução de { $name }. :recall volta à sua.
class-join = ssh -p { $port } seunome@{ $host }
class-passcode = código { $passcode }
class-passcode-set = o código é o de GRADUS_PASSCODE
class-fingerprint = Chave do servidor: { $fingerprint }
class-local-only = Só esta máquina pode entrar. Para abrir à sala: --listen 0.0.0.0:{ $port }
class-cannot-listen = não é possível escutar em { $address }
class-bad-key = não é uma chave do OpenSSH utilizável: { $reason }
class-empty-passcode = GRADUS_PASSCODE está vazio; remova-o para usar um aleatório.
class-no-data-folder = não há pasta de dados para a chave do servidor; indique --host-key.
class-no-student = ninguém aqui se chama { $name }.
class-no-copy = { $name } segue você e não tem execução própria.
class-no-files = Na sala de aula não há arquivos.
class-full = A turma está cheia ({ $limit } estudantes).
class-only-the-app = Este servidor só oferece o visualizador gradus. Conecte-se com ssh simples, de um terminal.
class-removed = O professor tirou você da aula.
class-ended = A aula terminou.
class-left = Você saiu da aula.
class-flooded = Chegou entrada demais de uma vez, e a conexão foi fechada.
class-too-large = Na sala de aula, um problema pode ter no máximo { $rows } linhas geradas e { $characters } caracteres digitados.
class-too-many-parameters = Nesta turma, um problema pode ter no máximo { $limit } parâmetros.
class-named = Você está aqui como { $name }.
class-recorded = O professor guarda seu nome, IP, horários, respostas, dicas e trabalho.
class-not-recorded = Desta aula não fica nenhum registro quando ela termina.
class-claiming = Você está aqui como { $name }, pois { $wanted } entrou de outro lugar. Se era você, peça ao professor para admitir você.
class-two-copies = Agora você tem duas cópias; :earlier as troca.
class-copy-not-built = Não foi possível reconstruir sua cópia agora.
class-replaced = Você entrou por outro terminal, por isso este foi fechado.
class-fault = Uma falha do gradus encerrou esta conexão. A aula continua, e você pode entrar de novo.
class-following-briefly = Você vê a execução do professor.
class-teacher-away = O terminal do professor não está conectado. Você pode continuar trabalhando.
class-hand-raised = Sua mão está levantada; "!" a abaixa.
class-hands = { $count } { $count ->
        [1] mão levantada
       *[other] mãos levantadas
    }.
class-claims = { $count } { $count ->
        [1] estudante pede
       *[other] estudantes pedem
    } para voltar ao seu nome, de outro endereço.
class-see-roster = k mostra quem.
class-announcement = Professor: { $line }
class-said = Todos veem essa linha até você digitar só :say.
class-goal = Meta: { $goal }.
class-goal-missed = Com esta execução, não; r recomeça.
class-done-count = Cumpriram: { $count }.
class-handed-out-no-goal = Todos agora têm uma cópia desta cena com seu texto, sem meta a ser avaliada.
class-off-assignment = Esta não é a cena que foi distribuída. :assignment a abre de novo.
class-no-assignment = no momento não há nada distribuído.
class-students-only = isso é para estudantes de uma aula com professor.
class-text-too-long = isso pode ter no máximo { $limit } caracteres.
class-not-here = { $name } não está aqui.
class-shut-out = { $name } fica fora até a aula terminar, ou até você usar :admit.
class-readmitted = { $name } pode entrar de novo.
class-admitted = { $guest } agora é { $name }.
class-no-claim = ninguém espera para entrar como { $name }.
class-several-claims = vários pedem para ser { $name }. Escolha entre { $guests }.
class-own-passcodes = seu próprio código
class-print-passcodes = Para imprimir os códigos: gradus passcodes { $folder }
class-list-needs-record = uma lista de turma precisa de um registro para guardar os códigos; indique --record.
class-no-list = aqui ainda não há lista da turma; indique --students.
class-lesson-and-settings = uma lição tem seus próprios ajustes, por isso --{ $name } não pode ir com --lesson.
class-lesson-twice = há duas lições chamadas { $name }; dê a cada arquivo um nome diferente.
passcodes-login = usuário
passcodes-passcode = código
attach-none = não há nenhuma aula sua com professor em andamento nesta máquina.
attach-several = há várias aulas em andamento. Indique a porta de uma: { $classes }
attach-broken = o processo da aula parou.
attach-resume = Para continuar a aula que parou: gradus serve --record { $folder }
attach-moved = A aula continua sem este terminal. gradus attach volta a ela.
attach-moved-from-home = A aula continua sem este terminal, que você pode fechar. Enter a traz de volta para cá.
attach-impossible = gradus attach não encontrará esta aula: { $reason }
record-place = Registro: { $folder }
record-farewell = Para ver presença, enquetes e metas: gradus marks { $folder }
record-resumed = A aula continua a partir do seu registro.
record-torn = A última entrada do registro ficou cortada e foi omitida; tudo o que vem antes foi mantido.
record-damaged = Estas linhas do registro não puderam ser lidas e foram ignoradas: { $lines }.
record-not-one = isto não é o registro de uma aula.
record-in-use = há uma aula em andamento com este registro. gradus attach volta a ela.
record-trouble = Não é possível escrever o registro: { $reason } O que veio antes está a salvo, e o resto será escrito assim que possível.
record-mended = O registro voltou a ser escrito, e nada falta nele.
record-unfinished = as últimas entradas do registro não foram escritas
record-none = Esta aula não tem registro, então indique --record: { $reason }
record-no-data-folder = não há pasta de dados.
record-piped = seus dados vieram da entrada padrão.
record-scene-lost = não foi possível abrir a cena do registro
record-give-settings = Para começar com outra, indique seus ajustes.
record-lesson-lost = Não foi possível abrir a lição { $name }; indique-a de novo com --lesson.
poll-voted = Sua resposta, { $vote }, chegou. Digite outra para mudá-la.
poll-may-leave = { $instruction } Se avançar ou ajustar, não poderá mais responder.
poll-left = Você continuou trabalhando, por isso não pode mais responder.
poll-teacher = { $count } { $count ->
        [1] resposta
       *[other] respostas
    }. { $way }
poll-reveal-cell = Espaço dá o passo e as mostra.
poll-reveal-number = :reveal com o número certo as mostra.
poll-reveal-choice = :reveal com a letra certa as mostra.
poll-right = Sua resposta, { $vote }, está certa.
poll-wrong = Você disse { $vote }; a resposta é { $answer }.
poll-yours = Você disse { $vote }.
poll-no-vote = Você não respondeu.
poll-tally = Certas: { $right } de { $count }. Esc tira isto da tela.
poll-count = Respostas: { $count }. Esc tira isto da tela.
poll-wait = Há uma enquete aberta, por isso a execução espera pelo professor.
poll-called = O professor abriu uma enquete. Quando ela terminar, f volta à sua cópia.
poll-too-late = A enquete já tinha terminado, por isso essa resposta não conta.
poll-still-open = há uma enquete aberta. Encerre-a com :reveal, ou retire-a só com :poll.
poll-none = não há nenhuma enquete aberta.
poll-withdrawn = A enquete foi retirada, e não conta para ninguém.
poll-run-changed = A execução mudou, por isso a enquete sobre o próximo passo foi retirada.
poll-choices = uma enquete tem de 2 a { $limit } opções: poll Para onde? | sobe | desce
poll-letter = a resposta é uma letra de A a { $last }.
poll-outcome = Em t = { $t }, { $cell } = { $value }. A turma disse:
poll-others = outras
poll-cell = Enquete: quanto vale { $cell } em t = { $t }?
poll-own = Enquete: { $question }
poll-answered = Enquete: { $question } A resposta é { $answer }. A turma disse:
poll-ask-number = Digite um número e aperte Enter.
poll-ask-letter = Digite uma letra e aperte Enter.
roster-title = Turma · { $present } de { $count } aqui
roster-name = nome
roster-sees = vê
roster-status = execução
roster-following = sua execução
roster-own = cópia própria
roster-away = ausente
roster-removed = fora
roster-absent = não veio
roster-signs = estado
sign-claims = pede para ser { $name }
sign-hand = mão levantada
sign-wrong = errou
sign-solution = viu a solução
sign-hint = pediu dica
sign-idle = { $minutes } min sem digitar
sign-no-answer = sem resposta
sign-trying = tentando
sign-reading = lendo
sign-answered = respondeu
sign-right = acertou
sign-done = conseguiu
class-busy = O servidor está muito ocupado; tente de novo em instantes.
class-memory-full = A memória da turma está cheia, então agora não há espaço para isso.
class-no-suspend = Ctrl-Z congelaria a turma inteira, por isso está desativado.
class-key-malformed = isto não é uma chave pública, então a linha é ignorada.
class-key-kind = o gradus não pode usar uma chave deste tipo ({ $kind }). Crie uma com: ssh-keygen -t ed25519
class-key-limited = esta chave não pode entrar, porque o gradus não consegue respeitar a opção { $option }.
class-key-encrypted = a chave do servidor não pode ter senha.
class-new-passcode = { $name } saiu da turma. Para que não volte, o código agora é { $passcode }; os demais continuam.
class-other-addresses = Se não for possível acessar esse endereço, tente: { $addresses }
class-no-network = Esta máquina não tem endereço de rede, então ninguém mais pode entrar por enquanto.
class-passcode-changed = O código mudou. Entre de novo com o novo código.
class-keys-refused = { $count ->
        [1] Uma chave não pode entrar.
       *[other] { $count } chaves não podem entrar; o terminal as lista depois da aula. A primeira:
    } { $first }
class-key-not-private = isto não é uma chave privada no formato do OpenSSH.
