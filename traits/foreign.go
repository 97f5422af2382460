package traits

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// spacedVerbs are the commonest verbs of Spanish, Portuguese, French, Italian, German and Russian, in the forms that open a name or a description.
var spacedVerbs = []struct {
	effect effect
	words  string
}{
	{reads, `obtener obtiene listar lista buscar busca consultar consulta mostrar muestra devuelve leer calcular calcula
		obter obtém pesquisar pesquisa retorna mostra exibe
		obtenir obtient lister liste rechercher recherche chercher récupérer récupère retourne renvoie afficher affiche calculer calcule
		ottieni ottiene elenca cerca restituisce
		liefert listet sucht suchen liest lesen zeigt abrufen auflisten berechnet
		получить получает найти ищет поиск показать показывает возвращает`},
	{adds, `crear crea agregar agrega añadir añade enviar envía guardar guarda registrar registra criar cria adicionar adiciona envia salvar salva cadastrar
		créer crée creer ajouter ajoute envoyer envoie enregistre aggiungi aggiunge invia
		erstellt erstellen anlegen sendet senden speichert создать создает создаёт добавить добавляет отправить отправляет сохранить сохраняет`},
	{acts, `actualizar actualiza modificar modifica editar edita atualizar atualiza alterar altera modifier modifie aggiorna
		aktualisiert aktualisieren ändert ändern обновить обновляет изменить изменяет`},
	{removes, `eliminar elimina borrar borra cancelar cancela excluir exclui apagar apaga deletar supprimer supprime effacer efface annuler annule
		cancella rimuovi rimuove löscht löschen loeschen entfernt entfernen удалить удаляет отменить отменяет`},
}

var (
	spacedJoints = []string{"y", "o", "e", "ou", "et", "puis", "und", "oder", "и", "или"}
	spacedIndex  = sync.OnceValue(func() map[string]effect {
		index := make(map[string]effect, 192)
		for _, row := range spacedVerbs {
			for word := range strings.FieldsSeq(row.words) {
				index[word] = row.effect
			}
		}
		return index
	})
)

// unspacedVerbs are those of Chinese, Japanese and Korean.
var unspacedVerbs = []struct {
	effect effect
	words  []string
}{
	{reads, []string{"获取", "查询", "搜索", "列出", "查看", "读取", "检索", "查找", "返回", "计算", "獲取", "查詢", "搜尋", "取得", "検索", "表示", "조회", "검색"}},
	{adds, []string{"创建", "新建", "新增", "添加", "发送", "发布", "上传", "保存", "提交", "建立", "作成", "追加", "送信", "登録", "投稿", "생성", "추가", "전송", "등록"}},
	{acts, []string{"更新", "修改", "编辑", "设置", "変更", "編集", "수정", "변경"}},
	{removes, []string{"删除", "移除", "清空", "清除", "取消", "销毁", "刪除", "削除", "삭제", "취소"}},
}

var (
	// A Chinese verb opens its sentence or follows a phrase such as "by id". A Japanese or Korean one closes it.
	chineseLeadIns = []string{"根据", "通过", "按", "从", "用于", "批量", "分页"}
	chineseJoints  = []string{"并", "並", "或", "或者", "和", "、", "然后", "后", "，"}
	verbEndings    = []string{"します", "する", "합니다", "한다"}
	// clauseEndings close a clause that another follows.
	clauseEndings = []string{"して", "し、", "または", "하고", "하거나", "한 후", "및"}
)

// firstSentence returns the start of text, up to a full stop.
func firstSentence(text string) string {
	const most = 240
	text = strings.TrimSpace(text[:min(len(text), most)])
	for _, stop := range []string{"\n", ". ", "。"} {
		text, _, _ = strings.Cut(text, stop)
	}
	return strings.TrimSuffix(text, ".")
}

// readForeign reads an opening that is not in English. It knows few verbs, so it takes none for a read that another may be joined to.
func readForeign(description string) opening {
	sentence := firstSentence(description)
	if strings.ContainsFunc(sentence, func(c rune) bool { return c >= 0x3040 && unicode.IsLetter(c) }) {
		return readUnspaced(sentence)
	}
	var o opening
	afterJoint := false
	for word := range strings.FieldsSeq(sentence) {
		word, comma := strings.CutSuffix(strings.ToLower(word), ",")
		said := reading{spacedIndex()[word], FromDescription, word}
		switch {
		case o.first == "" && said.effect == unknown:
			return o
		case o.first == "":
			o = opening{reading: said, first: word, sure: true}
		case afterJoint && said.effect > o.effect:
			o.reading, o.joined = said, true
		}
		afterJoint = comma || among(word, spacedJoints)
	}
	return o
}

func readUnspaced(sentence string) opening {
	var o opening
	for at, c := range sentence {
		if c < utf8.RuneSelf {
			continue
		}
		said := unspacedVerbAt(sentence[at:])
		before, after := sentence[:at], sentence[at+len(said.word):]
		switch {
		case said.effect <= o.effect:
		case o.effect != unknown && endsWithOne(before, chineseJoints), startsWithOne(after, clauseEndings) && said.effect.writes():
			o.reading, o.joined = said, true
		case o.effect == unknown && (at == 0 || startsWithOne(sentence, chineseLeadIns)), among(after, verbEndings), after == "" && strings.HasSuffix(before, "を"):
			o = opening{reading: said, first: said.word, sure: true}
		}
	}
	if o.effect == reads && (strings.ContainsAny(sentence, "并並") || holdsOne(sentence, clauseEndings[1:])) {
		return opening{}
	}
	return o
}

func unspacedVerbAt(text string) reading {
	for _, row := range unspacedVerbs {
		for _, word := range row.words {
			if strings.HasPrefix(text, word) {
				return reading{row.effect, FromDescription, word}
			}
		}
	}
	return reading{}
}

func startsWithOne(text string, parts []string) bool { return hasOne(text, parts, strings.HasPrefix) }
func endsWithOne(text string, parts []string) bool   { return hasOne(text, parts, strings.HasSuffix) }
func holdsOne(text string, parts []string) bool      { return hasOne(text, parts, strings.Contains) }

func hasOne(text string, parts []string, has func(text, part string) bool) bool {
	for _, part := range parts {
		if has(text, part) {
			return true
		}
	}
	return false
}
